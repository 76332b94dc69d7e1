import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { COMMAND, eventually, sandbox } from '../support/sandbox.ts';
import { claimVersion, installCopy } from './support/machines.ts';

describe('status', () => {
  test('sends a new user to setup, and one with no service manager to the foreground daemon', () => {
    const box = sandbox();
    const remedy = () => box.home.json('status').daemon.problems[0].remedy;
    expect(remedy()).toContain('`agentsync setup`');
    box.settings({});
    expect(remedy()).toBe('agentsync daemon');
  });

  test('asks no service manager while the daemon answers', async () => {
    const box = sandbox();
    for (const name of ['systemctl', 'launchctl']) box.program(name, ': > "$HOME/asked"');
    await box.daemon();
    expect(box.home.json('status').daemon).toMatchObject({ state: 'running', problems: [] });
    expect(box.home.has('asked')).toBe(false);
  });

  test('tells a hung daemon from a stopped one', async () => {
    const box = sandbox();
    (await box.daemon()).kill('SIGSTOP');
    expect(box.home.json('status').daemon).toMatchObject({ running: true, ready: false, state: 'hung' });
  });

  test('notices that an older version is running', async () => {
    const box = sandbox();
    installCopy(box, 'old');
    claimVersion(box, version, '0.0.1');
    box.base.remove('old/dist/bytecode');
    box.env.AGENTSYNC_SERVICE = '1';
    await box.daemon();
    box.command = COMMAND;
    expect(box.home.json('status').daemon).toMatchObject({
      version: '0.0.1',
      problems: [{ code: 'old-version', remedy: 'agentsync service install' }],
    });
    expect(box.home.ok('status')).toContain('The daemon is version 0.0.1');
  });
});

describe('the daemon', () => {
  test('ends when told to, even if something in it is still busy', async () => {
    const box = sandbox();
    box.base.write({ 'busy.cjs': 'setInterval(() => {}, 1000);' });
    box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.base.path('busy.cjs'))}`;
    const daemon = await box.daemon();
    daemon.kill('SIGTERM');
    expect(await daemon.exited).toBe(0);
  });

  test('as a service, exits to be restarted when its package is replaced', async () => {
    const box = sandbox();
    installCopy(box, 'package');
    box.env.AGENTSYNC_SERVICE = '1';
    const daemon = await box.daemon();
    box.base.remove('package');
    installCopy(box, 'package');
    expect(await daemon.exited).toBe(75);
  });

  test('in the foreground, outlives a reinstall but not a removal', async () => {
    const box = sandbox();
    installCopy(box, 'package');
    const daemon = await box.daemon();
    box.base.remove('package');
    installCopy(box, 'package');
    await eventually(() => expect(daemon.output).toContain('Restart the daemon'));
    expect(box.home.json('status').daemon.pid).toBe(daemon.pid);
    box.base.remove('package');
    expect(await daemon.exited).toBe(0);
    expect(fs.existsSync(`${box.state}/daemon.sock`)).toBe(false);
  });
});
