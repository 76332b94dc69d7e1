import { UNSCOPED } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const amazonq: Tool = {
  id: 'amazonq',
  name: 'Amazon Q',
  evidence: { how: 'source', version: 'IDE, 2026-08-20', unknown: 'imports; `resources` in its agent settings' },
  home: { path: '~/.aws/amazonq' },
  detect: { extensions: ['amazonwebservices.amazon-q-vscode'] },
  reads: [
    { names: ['AmazonQ.md'], at: ['root'] },
    { folder: '.amazonq/rules', suffix: '.md', format: UNSCOPED, at: ['root'], links: 'refused' },
  ],
  cap: { size: 40_960, unit: 'characters', per: 'file' },
  bridges: [],
};
