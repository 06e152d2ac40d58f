import { afterEach, describe, expect, test, vi } from 'vitest';

/** The modules as they are on another system. */
async function on(platform, ...modules) {
  const { win32, posix } = await vi.importActual('node:path');
  const path = platform === 'win32' ? win32 : posix;
  vi.resetModules();
  vi.doMock('node:path', () => ({ ...path, default: path }));
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  return Object.assign(
    {},
    ...(await Promise.all(modules.map((name) => import(/* @vite-ignore */ `../src/${name}.ts`)))),
  );
}

afterEach(() => {
  vi.doUnmock('node:path');
  vi.restoreAllMocks();
});

describe.each([
  {
    platform: 'win32',
    home: 'C:\\Users\\a b',
    root: 'C:\\',
    desktop: 'C:\\Users\\a b\\AppData\\Roaming\\Claude\\local-agent-mode-sessions',
    key: 'C--Users-a-b-my-shop',
  },
  {
    platform: 'darwin',
    home: '/Users/a b',
    root: '/',
    desktop: '/Users/a b/Library/Application Support/Claude/local-agent-mode-sessions',
    key: '-Users-a-b-my-shop',
  },
])('on $platform', ({ platform, home, root, desktop, key }) => {
  const under = (...names) => names.join(root.at(-1));
  const cwd = under(home, 'my.shop');
  const environment = { home, cwd, variables: {} };

  test('the watcher keeps what was asked for, as chokidar writes it, and ignores its neighbours', async () => {
    const { ignoredTest } = await on(platform, 'platform/watcher');
    const isIgnored = ignoredTest([under(cwd, 'a.jsonl')]);
    const paths = [under(cwd, 'a.jsonl'), cwd, under(cwd, 'b.jsonl')];
    expect(paths.map((path) => isIgnored(path.replaceAll('\\', '/')))).toEqual([false, false, true]);
    expect(paths.map(isIgnored)).toEqual([false, false, true]);
  });

  test('folders nest by whole names, up to the root', async () => {
    const { isInside, ancestorsOf } = await on(platform, 'platform/files');
    expect([isInside(home, cwd), isInside(root, cwd), isInside(cwd, `${cwd}2`)]).toEqual([true, true, false]);
    expect(ancestorsOf(cwd)).toEqual([cwd, home, `${root}Users`, root]);
  });

  test("the clients' folders and our own", async () => {
    const paths = await on(platform, 'harnesses/claude-code/paths', 'harnesses/opencode/paths', 'platform/environment');
    expect(paths.projectKey(cwd)).toBe(key);
    expect(paths.desktopFolder(environment)).toBe(desktop);
    expect(paths.projectsFolder({ ...environment, variables: { CLAUDE_CONFIG_DIR: '../work' } })).toBe(
      under(home, 'work', 'projects'),
    );
    expect(paths.opencodeData(environment)).toBe(under(home, '.local', 'share', 'opencode'));
    expect(paths.settingsPath(environment)).toBe(under(home, '.config', 'ctxtop', 'config.json'));
  });

  test('paths are shown from the project or from ~', async () => {
    const { nearPath, projectName } = await on(platform, 'text/plain-text');
    const shown = [under(cwd, 'src', 'a.ts'), under(home, 'notes.md'), `${home}c`].map((path) =>
      nearPath(path, cwd, home),
    );
    expect([...shown, projectName(cwd)]).toEqual([under('src', 'a.ts'), under('~', 'notes.md'), `${home}c`, 'my.shop']);
  });
});
