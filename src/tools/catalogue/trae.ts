import { TRAE_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const trae: Tool = {
  id: 'trae',
  name: 'Trae',
  evidence: { how: 'second-hand', version: '2026-10', unknown: 'whether its AGENTS.md switch is on; links; size cap' },
  home: { path: '~/.trae' },
  detect: { paths: ['~/.trae-cn'] },
  reads: [{ folder: '.trae/rules', suffix: '.md', format: TRAE_RULES, at: ['root'], links: 'unknown' }],
  bridges: [],
};
