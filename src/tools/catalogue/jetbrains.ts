import { JETBRAINS_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const jetbrains: Tool = {
  id: 'jetbrains',
  name: 'JetBrains AI Assistant',
  evidence: { how: 'second-hand', version: '2026-08', unknown: 'links; imports; size cap; a user-level file' },
  detect: { paths: ['~/.local/share/JetBrains/*/ml-llm', '~/Library/Application Support/JetBrains/*/plugins/ml-llm'] },
  reads: [
    {
      folder: '.aiassistant/rules',
      suffix: '.md',
      at: ['root'],
      links: 'unknown',
      format: JETBRAINS_RULES,
    },
  ],
  bridges: [],
};
