import { beforeAll, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { CLIENTS, install, readCall, runClient, timesIn } from './support.ts';

beforeAll(() => install(...CLIENTS));

test.for(CLIENTS)('%s carries out parallel calls from the recorder', async (client) => {
  const repo = sandbox().repo({ 'a.txt': 'first-file\n', 'b.txt': 'second-file\n' });
  const steps = [['a.txt', 'b.txt'].map((name) => readCall(client, repo.path(name)))];
  const { turns } = await runClient(client, repo, { steps, stopEarly: true });
  expect(turns.map((turn) => timesIn(turn, 'first-file') + timesIn(turn, 'second-file'))).toEqual([0, 2]);
});

test('a client that is left to finish exits by itself', async () => {
  const { code, output } = await runClient('claude@2.1.358', sandbox().repo());
  expect({ code, output }).toEqual({ code: 0, output: 'ok\n' });
});
