// What packs a repository's files for others.

import { posix } from 'node:path';
import type { Ignore } from 'ignore';
import { chain, inside, nameOf } from '../../basics/paths.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import {
  atAnyDepth,
  gitStyle,
  globs,
  type Home,
  type Intake,
  isDotted,
  type NameTest,
  rulesOf,
  stringsAfter,
  type Toolchain,
} from './toolchain.ts';

const listAt = (value: unknown, ...key: string[]): string[] | undefined => asStrings(valueAt(value, ...key));

/** By each folder's `.npmignore`, or else its `.gitignore`, from above the package, from it, or only below it. */
function npmIgnores(home: Home, top: 'above' | 'here' | 'below'): NameTest {
  const rulesIn = new Map<string, Ignore>();
  const read = (folder: string): Ignore =>
    rulesOf((home.file(`${folder}/.npmignore`) ?? home.file(`${folder}/.gitignore`) ?? '').split('\n'), true);
  return (name) => {
    const path = posix.resolve(home.folder, name);
    const folders = chain(home.folder, posix.dirname(path)).slice(top === 'below' ? 1 : 0);
    const above = top === 'above' ? home.parents().map(({ folder }) => folder) : [];
    const verdicts = [...above.reverse(), ...folders].map((folder) =>
      rulesIn.getOrInsertComputed(folder, read).test(inside(folder, path)),
    );
    return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}

const npm: Toolchain = {
  name: 'npm',
  marker: /^package\.json$/,
  intakes(home, marker): Intake[] {
    const field = (...key: string[]): unknown => valueAt(home.data(marker), ...key);
    if (field('private') || !field('name') || !field('version') || field('engines', 'vscode')) return [];
    const uses = (name: RegExp): boolean => [home, ...home.parents()].some((each) => each.has(name));
    const [isYarn, isNewYarn] = [uses(/^yarn\.lock$/), uses(/^\.yarnrc\.yml$/)];
    // npm drops a link. pnpm and Yarn pack it, with nothing behind it.
    const packsLinks = isYarn || isNewYarn || uses(/^pnpm-(lock|workspace)\.yaml$/);
    const files = asStrings(field('files'));
    const isListed = globs((isNewYarn ? files?.map(atAnyDepth) : files) ?? ['**']);
    // A workspace's package obeys the ignore files above it too.
    return (files ? (['below'] as const) : (['here', 'above'] as const)).map((top) => {
      const isIgnored = npmIgnores(home, top);
      return {
        into: 'package',
        takes: (name, form) => (form === 'file' || packsLinks) && isListed(name) && !isIgnored(name),
        shield: isNewYarn || (isYarn && files) ? undefined : '.npmignore',
      };
    });
  },
};

const vsce: Toolchain = {
  name: 'vsce',
  marker: /^package\.json$/,
  intakes(home, marker): Intake[] {
    if (!valueAt(home.data(marker), 'engines', 'vscode')) return [];
    const isListed = globs(listAt(home.data(marker), 'files') ?? ['**']);
    const isIgnored = globs(home.lines('.vscodeignore'));
    const takes: NameTest = (name) => isListed(name) && !isIgnored(name);
    return [
      { into: 'package', takes },
      { into: 'failure', takes: (name, form) => form === 'folder-link' && takes(name) },
    ];
  },
};

/** Without `include` it asks git. With one, it refuses any file that matches and is not committed. */
const cargo: Toolchain = {
  name: 'Cargo',
  marker: /^Cargo\.toml$/,
  intakes(home, marker): Intake[] {
    const field = (key: string): unknown => {
      const own = valueAt(home.data(marker), 'package', key);
      if (valueAt(own, 'workspace') !== true) return own;
      const shared = [home, ...home.parents()].map((each) => valueAt(each.data(marker), 'workspace', 'package', key));
      return shared.find((value) => value !== undefined);
    };
    const include = asStrings(field('include'));
    if (!include || field('publish') === false) return [];
    const takes = globs(include.map(atAnyDepth));
    return [
      { into: 'failure', takes: (name, form) => form !== 'link' && takes(name) },
      { into: 'package', takes },
    ];
  },
};

/** Nothing, unless `backend` builds the project. */
function pythonProject(home: Home, backend: string): { settings: unknown; module: string[] } | undefined {
  if (!home.file('pyproject.toml')?.includes(backend)) return undefined;
  const settings = home.data('pyproject.toml');
  if (!String(valueAt(settings, 'build-system', 'build-backend')).startsWith(backend)) return undefined;
  const named = valueAt(settings, 'tool', 'flit', 'module', 'name') ?? valueAt(settings, 'project', 'name');
  const name = String(named).toLowerCase().replace(/[-.]/g, '_');
  return { settings, module: [`/${name}`, `/src/${name}`] };
}

const hatchling: Toolchain = {
  name: 'Hatchling',
  marker: /^pyproject\.toml$/,
  intakes(home): Intake[] {
    const project = pythonProject(home, 'hatchling');
    if (!project) return [];
    const build = valueAt(home.data('hatch.toml'), 'build') ?? valueAt(project.settings, 'tool', 'hatch', 'build');
    return Object.entries({ sdist: ['*'], wheel: project.module }).map(([target, byDefault]) => {
      const option = (key: string): string[] | undefined => listAt(build, 'targets', target, key) ?? listAt(build, key);
      const paths = (option('only-include') ?? option('packages'))?.map((path) => `/${path}`);
      const isIncluded = globs((paths ?? option('include') ?? byDefault).map(atAnyDepth));
      const isExcluded = gitStyle([...home.lines('.gitignore'), ...(option('exclude') ?? [])]);
      return { into: 'package', takes: (name) => isIncluded(name) && !isExcluded(name) };
    });
  },
};

const flit: Toolchain = {
  name: 'Flit',
  marker: /^pyproject\.toml$/,
  intakes(home): Intake[] {
    const project = pythonProject(home, 'flit_core');
    if (!project) return [];
    const option = (key: string): string[] => listAt(project.settings, 'tool', 'flit', 'sdist', key) ?? [];
    const excluded = option('exclude').map((pattern) => `!${pattern}`);
    return [{ into: 'package', takes: globs([...project.module, ...option('include'), ...excluded]) }];
  },
};

const setuptools: Toolchain = {
  name: 'setuptools',
  marker: /^MANIFEST\.in$/,
  intakes(home, marker): Intake[] {
    const patterns = home.lines(marker).flatMap((line) => {
      const [command = '', ...words] = line.split(/\s+/);
      const folder = command.startsWith('recursive-') ? `${words.shift()}/**/` : command.startsWith('global-') && '**/';
      return words.map((word) => `${/exclude|prune/.test(command) ? '!' : ''}${folder || ''}${word}`);
    });
    return [{ into: 'package', takes: globs(patterns) }];
  },
};

/** A list that comes from `git ls-files` has none of ours. */
const gem: Toolchain = {
  name: 'RubyGems',
  marker: /\.gemspec$/,
  intakes(home): Intake[] {
    const code = home.code(gem.marker);
    const isListed = globs(stringsAfter(code, 'Dir(?:\\.glob)?'));
    // A gemspec that lists by pattern names a file only to reject it.
    const isRejected: NameTest = (name) => code.includes(nameOf(name).replace(/\.\w+$/, ''));
    return [{ into: 'package', takes: (name) => !isDotted(name) && isListed(name) && !isRejected(name) }];
  },
};

const helm: Toolchain = {
  name: 'Helm',
  marker: /^Chart\.yaml$/,
  intakes(home): Intake[] {
    const isIgnored = gitStyle(home.lines('.helmignore'));
    const isParsed: NameTest = (name) => /^(templates|charts)\/[^._][^/]*$|^templates\/[^.].*\/[^_][^/]*$/.test(name);
    return [
      { into: 'failure', takes: (name) => isParsed(name) && !isIgnored(name) },
      { into: 'package', takes: (name) => !name.startsWith('templates/.') && !isIgnored(name) },
    ];
  },
};

/** What reaches the last stage. A link goes in as a link, which leaks nothing. */
const docker: Toolchain = {
  name: 'Docker',
  marker: /^(Dockerfile|Containerfile)$/,
  intakes(home, marker): Intake[] {
    const stages = home
      .lines(marker)
      .join('\n')
      .replaceAll('\\\n', ' ')
      .split(/^FROM /im);
    const copiesIn = (text: string): string[][] =>
      [...text.matchAll(/^(?:COPY|ADD) (.*)/gim)].map(([, words = '']) => words.match(/[^\s"[\],]+/g) ?? []);
    const isFromStage = (words: string[]): boolean => words.some((word) => word.startsWith('--from='));
    const [last = '', all] = [stages.at(-1), stages.join('\n')];
    const workFolders = new Set([...all.matchAll(/^WORKDIR (\S*[^\s/])/gim)].map(([, folder]) => folder));
    const stageNames = new Set([...all.matchAll(/ AS (\S+)$/gim)].map(([, name]) => name));
    const takesAStage =
      stageNames.has(/\S*/.exec(last)?.[0]) ||
      copiesIn(last).some((words) => isFromStage(words) && workFolders.has(words.at(-2)?.replace(/\/\.?$/, '')));
    const isCopied = globs(
      copiesIn(takesAStage ? all : last).flatMap((words) => (isFromStage(words) ? [] : words.slice(0, -1))),
    );
    const ignoreFile = [`${marker}.dockerignore`, '.containerignore'].find((name) => home.names().includes(name));
    const isIgnored = globs(home.lines(ignoreFile ?? '.dockerignore'));
    return [{ into: 'package', takes: (name, form) => form === 'file' && isCopied(name) && !isIgnored(name) }];
  },
};

/** It refuses a link that a pattern matches, and a matched folder with only links in it. */
const goEmbed: Toolchain = {
  name: 'go:embed',
  marker: /\.go$/,
  intakes(home): Intake[] {
    let patterns: string[] | undefined;
    const read = (): string[] =>
      home
        .names()
        .flatMap((name) => (name.endsWith('.go') && home.file(name)?.match(/(?<=^[ \t]{0,9}\/\/go:embed ).*/gm)) || [])
        .flatMap((line) => line.match(/"[^"]*"|`[^`]*`|\S+/g) ?? [])
        .map((pattern) => pattern.replace(/^["`]?(all:)?|["`]$/g, ''));
    const takes: Intake['takes'] = (name, form) => {
      // Source files are read only for a link.
      if (form === 'file') return false;
      patterns ??= read();
      const segments = name.split('/');
      const ours = segments.findIndex((segment, index) => segment.startsWith('.') || index === segments.length - 1);
      return globs(patterns.filter((pattern) => pattern.split('/').length > ours))(name);
    };
    return [{ into: 'failure', takes }];
  },
};

export const PACKAGERS: readonly Toolchain[] = [
  npm,
  vsce,
  cargo,
  hatchling,
  flit,
  setuptools,
  gem,
  helm,
  docker,
  goEmbed,
];
