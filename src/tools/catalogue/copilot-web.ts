import type { Tool } from '../tool.ts';

// It sees only commits, so it is never detected: name it in a repository's .agentsync.json.
export const copilotWeb: Tool = {
  id: 'copilot-web',
  name: 'Copilot chat on github.com',
  evidence: { how: 'docs', version: '2027-01', unknown: 'links' },
  reads: [{ names: ['.github/copilot-instructions.md'], at: ['root'], links: 'unknown' }],
  bridges: [{ strategy: 'copy', path: '.github/copilot-instructions.md', only: 'root' }],
};
