import type { Command } from 'commander';

export function declareHook(_program: Command): void {}
