import type { Command } from 'commander';

/** They stand at the foot of its help. */
export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  agentsync ${example}`).join('\n')}`);
}

export function reporting(command: Command): Command {
  return command.option('--json', 'print JSON');
}

/** An action whose result is the exit code. */
export function exitingWith(
  action: (...args: never[]) => number | Promise<number>,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    process.exitCode = await action(...(args as never[]));
  };
}
