import { COPILOT_IDE_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const copilotIde: Tool = {
  id: 'copilot-ide',
  name: 'Copilot in JetBrains, Visual Studio and Xcode',
  evidence: {
    how: 'docs',
    version: 'language server 1.583.0',
    unknown: 'whether a plugin turns its AGENTS.md switch on; links',
  },
  detect: {
    paths: [
      '~/.local/share/JetBrains/*/github-copilot-intellij',
      '~/Library/Application Support/JetBrains/*/plugins/github-copilot-intellij',
    ],
  },
  reads: [
    { names: ['.github/copilot-instructions.md'], at: ['root'] },
    { folder: '.github/instructions', suffix: '.instructions.md', format: COPILOT_IDE_RULES, at: ['root'] },
  ],
  bridges: [{ strategy: 'copy', path: '.github/copilot-instructions.md', only: 'root' }],
};
