// The command line. Only the command that runs is loaded.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../installation.ts';
import { COMMANDS } from './commands/index.ts';
import { withExamples } from './declare.ts';
import { writeOut } from './output.ts';

async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command('agentsync')
    .description('Keeps AGENTS.md loaded exactly once in every coding agent, across all your repositories.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut });
  const words = args.filter((word) => !word.startsWith('-'));
  const wanted = words[words[0] === 'help' ? 1 : 0];
  const all = Object.entries(COMMANDS).flatMap(([heading, listings]) =>
    listings.map((each) => [heading, ...each] as const),
  );
  const named = all.filter(([, usage]) => usage.split(' ')[0] === wanted);
  // With an option before it, such as --help, the command may not be the one to run.
  for (const [heading, usage, summary, load] of wanted === args[0] && named.length > 0 ? named : all) {
    const command = program.commandsGroup(heading).command(usage).description(summary);
    if (command.name() === wanted || wanted === '__complete') (await load()).declare(command);
  }
  return withExamples(program, ['setup', 'status', 'explain ~/code/shop']);
}

export async function runProgram(args: readonly string[]): Promise<void> {
  try {
    await (await createProgram(args)).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
