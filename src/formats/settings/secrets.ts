// Literal secrets in a tool's settings, known by their names or their shape.

const NAME =
  '(?:token|secret|passw(?:or)?d|passphrase|api-?key|(?<![a-z])(?:key|pat|pass|pwd|auth)|credentials?|authorization|cookie)';
const QUOTE = String.raw`\\{0,3}["']`;
/** What leads up to the value: `NAME": "`, `NAME=`, `--NAME", "`, a scheme such as Bearer, and a variable's default. */
const LEAD = String.raw`(?:${NAME}(?:${QUOTE})?\s{0,9}[:=]|--[\w-]{0,40}${NAME}(?:${QUOTE},?|(?= )))\s{0,40}(?:${QUOTE})?(?:(?:bearer|basic|token) )?(?:\$\{\w+:-)?`;

const PATTERNS = [
  new RegExp(String.raw`(${LEAD})([^\s"'\\$&{}[][^\s"'\\&}]{3,})`, 'gi'),
  /(:\/\/[^\s/:@"']{0,200}:)((?![${])[^\s/@"']{1,200})(?=@)/g,
  /(\b)((?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox[a-z]-|sbp_|ntn_|hf_|npm_|AKIA|AIza|eyJ)(?=[\w.-]{0,200}[A-Z\d])[\w.-]{16,})/g,
  // A long run with digits and both cases, that is not made of words.
  /((?<![a-zA-Z\d]))((?=[a-zA-Z]{0,40}\d)(?=[a-z\d]{0,40}[A-Z])(?=[A-Z\d]{0,40}[a-z])(?!(?:[a-zA-Z\d]{0,20}?[A-Z][a-z]{4}){3})[a-zA-Z\d]{24,})/g,
];

/** A path, another option, the name of a variable, a switch, or a scheme before a reference. */
const HARMLESS = /^(?:[./~-]|[A-Z]+(?:_[A-Z\d]+)+$|(?:true|false|null|none|oauth2?|[Bb]earer|[Bb]asic|[Tt]oken),?$)/;

export function masked(text: string): string {
  return PATTERNS.reduce(
    (rest, pattern) => rest.replace(pattern, (all, lead, value) => (HARMLESS.test(value) ? all : `${lead}(hidden)`)),
    text,
  );
}

export function holdsSecret(text: string): boolean {
  return masked(text) !== text;
}
