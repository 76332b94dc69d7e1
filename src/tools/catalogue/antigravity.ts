import { WINDSURF_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const antigravity: Tool = {
  id: 'antigravity',
  name: 'Antigravity',
  evidence: { how: 'second-hand', version: '2026-08', unknown: 'links in a repository; nested files' },
  home: { path: '~/.gemini/antigravity' },
  detect: { commands: ['agy'], paths: ['~/.gemini/antigravity-cli'] },
  reads: [
    { names: ['~/.gemini/GEMINI.md', '~/.gemini/AGENTS.md'], at: ['user'] },
    { names: ['AGENTS.md', 'GEMINI.md'], at: ['root'], links: 'unknown' },
    { folder: '.agents/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
    { folder: '.agent/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
  ],
  cap: { size: 24_000, unit: 'bytes', per: 'file' },
  bridges: [
    { strategy: 'copy', path: '~/.gemini/GEMINI.md', only: 'user' },
    { strategy: 'copy', path: '~/.gemini/AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false, personal: ['skills'] },
};
