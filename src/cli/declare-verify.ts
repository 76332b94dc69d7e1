import type { Command } from 'commander';

export function declareVerify(_program: Command): void {}
