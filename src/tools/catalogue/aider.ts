import { child } from '../../basics/paths.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import type { Candidate } from '../schema.ts';
import type { Behaviour, Tool } from '../tool.ts';

const CONFIG = '.aider.conf.yml';

const besideHomeList: Candidate[] = [
  { strategy: 'copy', path: 'AGENTS.md' },
  // A repository's list would replace this one, so it names the repository's file too.
  { strategy: 'config', path: `~/${CONFIG}`, template: 'read:\n  - {source}\n  - AGENTS.md\n', only: 'user' },
];

export const aider: Tool = {
  id: 'aider',
  name: 'Aider',
  evidence: { how: 'source', version: '0.86.3.dev' },
  home: { path: '~/.aider' },
  detect: { commands: ['aider'] },
  reads: [{ names: [], at: ['user', 'start'] }],
  bridges: [{ strategy: 'config', path: CONFIG, template: 'read:\n  - {source}\n' }, ...besideHomeList],
  adjust({ root, start, settings }): Partial<Behaviour> {
    const configs = [child(start, CONFIG), child(root, CONFIG), `~/${CONFIG}`];
    const lists = configs.map((file) => valueAt(settings(file), 'read') ?? undefined);
    const nearest = lists.find((list) => list !== undefined);
    const names = asStrings(nearest) ?? [];
    // Only the user's own list may send us outside the repository.
    const isPersonal = (name: string): boolean => nearest === lists.at(-1) && /^[~/]/.test(name);
    const reads: Behaviour['reads'] = [
      { names: names.filter(isPersonal), at: ['user'], dedupe: 'file' },
      { names: names.filter((name) => !isPersonal(name)), at: ['start'], dedupe: 'file' },
    ];
    return lists.at(-1) ? { reads, bridges: besideHomeList } : { reads };
  },
};
