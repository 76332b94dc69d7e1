// What builds a site from a repository's files.

import { asStrings, valueAt } from '../../formats/settings/files.ts';
import {
  atAnyDepth,
  gitStyle,
  globs,
  type Intake,
  isDotted,
  type NameTest,
  stringsAfter,
  type Toolchain,
} from './toolchain.ts';

const isMarkdown: NameTest = (name) => name.endsWith('.md');
const isDottedOrPartial: NameTest = (name) => /(^|\/)[._]/.test(name);

/** A folder that is published as it is. */
function published(under: string): Intake {
  return { into: 'site', under, takes: () => true };
}

function pages(under: string | undefined, ...exceptions: NameTest[]): Intake {
  return { into: 'site', under, takes: (name) => isMarkdown(name) && !exceptions.some((test) => test(name)) };
}

function script(stem: string): RegExp {
  return new RegExp(`^${stem}\\.[cm]?[jt]s$`);
}

const eleventy: Toolchain = {
  name: 'Eleventy',
  marker: /^(\.eleventy\.js|eleventy\.config\.[cm]?[jt]s|\.eleventyignore)$/,
  dependency: /^@11ty\/eleventy$/,
  intakes(home): Intake[] {
    const code = home.code(/^\.?eleventy(\.config)?\.[cm]?[jt]s$/);
    const flag = /eleventy[^"]{0,200}--input[= ]([\w./-]+)/.exec(home.file('package.json') ?? '')?.[1];
    const input = (flag ?? stringsAfter(code, 'input|setInputDirectory')[0] ?? '.').replace(/\/$/, '');
    const isIgnored = globs([
      ...(/setUseGitIgnore\(false/.test(code) ? [] : home.lines('.gitignore')),
      ...home.lines('.eleventyignore'),
      ...stringsAfter(code, 'ignores\\.add'),
    ]);
    const isAside = globs([
      ...home.lines(`${input}/.eleventyignore`),
      stringsAfter(code, 'includes')[0] ?? '_includes',
      stringsAfter(code, 'data')[0] ?? '_data',
    ]);
    const formats = stringsAfter(code, 'templateFormats|setTemplateFormats');
    const rendersMarkdown =
      formats.length === 0 || /\bmd\b/.test([...formats, ...stringsAfter(code, 'addTemplateFormats')].join());
    const isIgnoredInput: NameTest = (name) => isIgnored(`${input}/${name}`.replace(/^(\.\/)+/, ''));
    return [
      ...(rendersMarkdown ? [pages(input, isAside, isIgnoredInput)] : []),
      { into: 'site', takes: globs(stringsAfter(code, 'addPassthroughCopy')) },
    ];
  },
};

const astro: Toolchain = {
  name: 'Astro',
  marker: script('astro\\.config'),
  dependency: /^astro$/,
  intakes(home): Intake[] {
    const code = home.code(astro.marker);
    const src = stringsAfter(code, 'srcDir')[0] ?? 'src';
    const collections = home.code(script('content\\.config'), src) || home.code(script('config'), `${src}/content`);
    const loaders = collections.split(/\bglob\(/).slice(1);
    const loaded = loaders.map((call) => {
      const patterns = stringsAfter(call, 'pattern');
      const isMatched = globs(patterns.length > 0 ? patterns : ['**']);
      return pages(stringsAfter(call, 'base')[0] ?? `${src}/content`, isDotted, (name) => !isMatched(name));
    });
    // A collection without a pattern, such as Starlight's, takes all of its folder.
    const hasOthers = loaders.length === 0 || /docsLoader|type: *["']content/.test(collections);
    return [
      ...loaded,
      ...(hasOthers ? [pages(`${src}/content`, isDottedOrPartial, (name) => !name.includes('/'))] : []),
      pages(`${src}/pages`, isDottedOrPartial),
      published(stringsAfter(code, 'publicDir')[0] ?? 'public'),
    ];
  },
};

const docusaurus: Toolchain = {
  name: 'Docusaurus',
  marker: script('docusaurus\\.config'),
  intakes(home): Intake[] {
    const code = home.code(docusaurus.marker);
    const usual = ['docs', 'blog', 'src/pages', 'versioned_docs', 'i18n'];
    const isExcluded = globs(stringsAfter(code, 'exclude'));
    const folders = [...usual.filter((name) => !code.includes(`${name}: false`)), ...stringsAfter(code, 'path')];
    return [...folders.map((folder) => pages(folder, isDottedOrPartial, isExcluded)), published('static')];
  },
};

const vitepress: Toolchain = {
  name: 'VitePress',
  marker: /^\.vitepress$/,
  intakes(home, marker): Intake[] {
    const code = home.code(script('config'), marker) || home.code(script('index'), `${marker}/config`);
    const src = stringsAfter(code, 'srcDir')[0] ?? '.';
    return [pages(src, isDotted, globs(stringsAfter(code, 'srcExclude'))), published(`${src}/public`)];
  },
};

const vite: Toolchain = {
  name: 'Vite',
  marker: script('vite\\.config'),
  dependency: /^vite$/,
  intakes: (home) => [published(stringsAfter(home.code(vite.marker), 'publicDir')[0] ?? 'public')],
};

const next: Toolchain = {
  name: 'Next.js',
  marker: script('next\\.config'),
  dependency: /^next$/,
  intakes(home): Intake[] {
    const readsMarkdown = /"(nextra|fumadocs-mdx|contentlayer2?|velite)"/.test(home.file('package.json') ?? '');
    const folders = readsMarkdown ? ['content', 'pages', 'src/content', 'src/pages'] : [];
    return [...folders.map((folder) => pages(folder, isDotted)), published('public')];
  },
};

const nuxt: Toolchain = {
  name: 'Nuxt',
  marker: script('nuxt\\.config'),
  intakes(home): Intake[] {
    const isExcluded = globs(stringsAfter(home.code(script('content\\.config')), 'exclude'));
    return [pages('content', isExcluded), published('public')];
  },
};

const jekyll: Toolchain = {
  name: 'Jekyll',
  marker: /^_config\.ya?ml$/,
  intakes(home, marker): Intake[] {
    const setting = (...key: string[]): unknown => valueAt(home.data(marker), ...key);
    // A bare file only picks a theme for GitHub Pages, which builds from git.
    if (!setting('exclude') && !home.has(/^(Gemfile|_posts|_layouts|index\.(md|markdown|html))$/)) return [];
    const isExcluded = globs(
      asStrings(setting('exclude'))?.map((pattern) => pattern.replace(/^\*(?!\*)/, '**/*')) ?? [],
    );
    const takes: NameTest = (name) => {
      const [, collection = '', rest = name] = /^_([^/]+)\/(.*)/.exec(name) ?? [];
      const isOutput = collection === '' || setting('collections', collection, 'output') === true;
      return isOutput && !isDottedOrPartial(rest) && !isExcluded(name);
    };
    return [{ into: 'site', under: asStrings(setting('source'))?.[0], takes }];
  },
};

const hugo: Toolchain = {
  name: 'Hugo',
  marker: /^(hugo|config)\.(toml|ya?ml|json)$|^(config|archetypes)$/,
  intakes(home): Intake[] {
    if (!home.has(/^hugo\./) && !(home.has(/^content$/) && home.has(/^(archetypes|layouts|themes)$/))) return [];
    const file = home.names().findLast((name) => /^(hugo|config)\.(toml|ya?ml|json)$/.test(name));
    const setting = (key: string): string[] => (file && asStrings(valueAt(home.data(file), key))) || [];
    // These are regular expressions, which could hang us. The usual ones are a name, or a choice of names.
    const asGlob = (pattern: string): string =>
      `**/*${pattern.replace(/\\|^\^|\$$|\.\*/g, '').replace(/[(|)]/g, (sign) => '{,}'.charAt('(|)'.indexOf(sign)))}`;
    const isIgnored = globs(setting('ignoreFiles').map(asGlob));
    const isRead: NameTest = (name) => !isDotted(name) && !isIgnored(name);
    return [
      { into: 'site', under: setting('contentDir')[0] ?? 'content', takes: isRead },
      { into: 'site', under: 'static', takes: (_, form) => form === 'file' },
      ...['data', 'i18n'].map((under): Intake => ({ into: 'failure', under, takes: isRead })),
    ];
  },
};

const mkdocs: Toolchain = {
  name: 'MkDocs',
  marker: /^mkdocs\.ya?ml$/,
  intakes(home, marker): Intake[] {
    const setting = (key: string): string | undefined => asStrings(valueAt(home.data(marker), key))?.[0];
    const patterns = ['.*', '/templates/', setting('draft_docs'), setting('exclude_docs')].join('\n').split('\n');
    const isExcluded = gitStyle(patterns.map((pattern) => pattern.replace(/ #.*/, '').trim()));
    return [{ into: 'site', under: setting('docs_dir') ?? 'docs', takes: (name) => !isExcluded(name) }];
  },
};

const sphinx: Toolchain = {
  name: 'Sphinx',
  marker: /^conf\.py$/,
  intakes(home): Intake[] {
    const code = home.code(sphinx.marker);
    const statics = stringsAfter(code, 'html_static_path');
    const isExcluded = globs([...stringsAfter(code, 'exclude_patterns(?:\\.append|\\.extend)?'), ...statics]);
    const included = stringsAfter(code, 'include_patterns');
    const isIncluded = globs(included.length > 0 ? included : ['**']);
    const readsMarkdown = /myst_parser|myst_nb|recommonmark|m2r/.test(code);
    return [
      ...(readsMarkdown ? [pages('.', isExcluded, (name) => !isIncluded(name))] : []),
      ...statics.map((under): Intake => ({ into: 'site', under, takes: (name) => !isDotted(name) })),
      ...stringsAfter(code, 'html_extra_path').map(published),
    ];
  },
};

/** It renders only the Markdown that SUMMARY.md lists, and copies every other file. */
const mdbook: Toolchain = {
  name: 'mdBook',
  marker: /^book\.toml$/,
  intakes: (home, marker) => [
    {
      into: 'site',
      under: asStrings(valueAt(home.data(marker), 'book', 'src'))?.[0] ?? 'src',
      takes: (name) => !isMarkdown(name),
    },
  ],
};

const quarto: Toolchain = {
  name: 'Quarto',
  marker: /^_quarto\.ya?ml$/,
  intakes(home, marker): Intake[] {
    const project = valueAt(home.data(marker), 'project');
    if (valueAt(project, 'type') === 'book') return [];
    const isRendered = globs(asStrings(valueAt(project, 'render'))?.map(atAnyDepth) ?? ['**']);
    return [pages('.', isDottedOrPartial, (name) => !isRendered(name))];
  },
};

export const SITE_BUILDERS: readonly Toolchain[] = [
  ...[eleventy, astro, docusaurus, vitepress, vite, next, nuxt],
  ...[jekyll, hugo, mkdocs, sphinx, mdbook, quarto],
];
