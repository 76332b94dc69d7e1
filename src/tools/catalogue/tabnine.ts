import { UNSCOPED } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const tabnine: Tool = {
  id: 'tabnine',
  name: 'Tabnine',
  evidence: { how: 'docs', version: 'IDE agent, 2027-01', unknown: 'links; imports; size cap' },
  home: { path: '~/.tabnine' },
  detect: { extensions: ['tabnine.tabnine-vscode'] },
  reads: [
    { folder: 'guidelines', suffix: '.md', flat: true, format: UNSCOPED, at: ['user'], links: 'unknown' },
    { folder: '.tabnine/guidelines', suffix: '.md', flat: true, format: UNSCOPED, at: ['root'], links: 'unknown' },
  ],
  bridges: [{ strategy: 'copy', path: 'guidelines/agentsync.md', only: 'user' }],
};
