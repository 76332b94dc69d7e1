import { Argument, type Command, Option } from 'commander';
import { command, lazily } from './declare.ts';

function declareLifecycle(program: Command): void {
  const service = command(program, 'service', 'manage the systemd or launchd user service', [
    'service install',
    'service print --for launchd',
  ]);
  const actions = (): Promise<typeof import('../commands/service.ts')> => import('../commands/service.ts');
  command(service, 'install', 'start the daemon now and at each login').action(lazily(actions, 'install'));
  command(service, 'uninstall', 'stop the service and remove it').action(lazily(actions, 'uninstall'));
  command(service, 'start', 'start it, unless it is running').action(lazily(actions, 'start'));
  command(service, 'stop', 'stop it until the next login').action(lazily(actions, 'stop'));
  command(service, 'restart', 'stop it and start it').action(lazily(actions, 'restart'));
  command(service, 'print', 'print the unit or plist that install would write')
    .addOption(new Option('--for <manager>', "by default, this system's").choices(['systemd', 'launchd']))
    .action(lazily(actions, 'printDefinition'));
}

function declareCompletion(program: Command): void {
  const actions = (): Promise<typeof import('../commands/completion.ts')> => import('../commands/completion.ts');
  command(program, 'completion', 'print the script that gives a shell tab completion', [
    'completion bash > ~/.local/share/bash-completion/completions/agentsync',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/agentsync.fish',
  ])
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(lazily(actions, 'completion'));
  program.command('__complete <words...>', { hidden: true }).action(lazily(actions, 'complete'));
}

export function declareService(program: Command): void {
  command(program, 'setup [dirs...]', 'first run: choose folders, sync them, install the service', [
    'setup',
    'setup ~/code --yes',
  ])
    .option('-y, --yes', "ask nothing, and leave the tools' own settings alone")
    .option('--no-service', 'do not install the service')
    .action(lazily(() => import('../commands/setup.ts'), 'setup'));
  declareLifecycle(program);
  declareCompletion(program);
}
