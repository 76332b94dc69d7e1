// The command line. Each command's code is in commands/, and is loaded only when it runs.
import { Command } from 'commander';
import { VERSION } from '../installation.ts';
import { declareChanging } from './declarations/changing.ts';
import { declareHook } from './declarations/hook.ts';
import { declareLooking } from './declarations/looking.ts';
import { declareService } from './declarations/service.ts';
import { declareSettings } from './declarations/settings.ts';
import { writeOut } from './output.ts';

export function createProgram(): Command {
  const program = new Command('agentsync')
    .description('Keeps AGENTS.md loaded exactly once in every coding agent, across all your repositories.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut })
    .addHelpText('after', '\nExamples:\n  agentsync setup\n  agentsync status\n  agentsync explain ~/code/shop');
  program.commandsGroup('Set up:');
  declareService(program);
  declareSettings(program);
  declareHook(program);
  program.commandsGroup('Look:');
  declareLooking(program);
  program.commandsGroup('Change:');
  declareChanging(program);
  return program;
}
