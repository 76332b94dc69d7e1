/** Control characters, and those that reorder text. `\p{Cc}` would have every command load Unicode's tables. */
const CONTROLS = /[^ -~\u00A0-\u2029\u202F-\u2065\u206A-\uFFFF]/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** One line that cannot steer a terminal. The escapes are JSON's, so JSON text stays valid. */
export function printable(text: string): string {
  return text.replace(CONTROLS, escaped);
}

/** Like `printable`, for a command whose odd words stand in single quotes. Bash and zsh read it as it was. */
export function printableCommand(command: string): string {
  return command.replace(CONTROLS, (character) => `'$'${escaped(character)}''`);
}

/** Like `printable`, for a whole file: line ends and tabs stay. */
export function printableText(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(CONTROLS, (character) => ('\n\t'.includes(character) ? character : escaped(character)));
}

/** Breaks at spaces, but not in a quoted command that fits on a line. A word longer than `width` keeps a line to itself. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  const bound = text.replace(/`agentsync [^`]*`\S*/g, (command) =>
    command.length <= width ? command.replaceAll(' ', '\0') : command,
  );
  for (const word of bound.split(' ').map((each) => each.replaceAll('\0', ' '))) {
    const line = lines.at(-1);
    if (line !== undefined && line.length + word.length < width) lines[lines.length - 1] = `${line} ${word}`;
    else lines.push(word);
  }
  return lines;
}
