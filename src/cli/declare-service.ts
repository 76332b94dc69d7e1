import type { Command } from 'commander';

export function declareService(_program: Command): void {}
