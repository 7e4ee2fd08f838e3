# More of the kind in actions.yaml, in the same form.
- name: output redirected for good
  steps:
    - {bash: "K=kept; exec >/dev/null 2>&1"}
    - {bash: "echo $K-$((1+1))", has: [kept-2]}
- name: the standard descriptors closed
  steps:
    - {bash: "K=kept; exec 0<&- 1>&- 2>&-"}
    - {bash: "echo $K-$((1+1))", has: [kept-2]}
- name: every descriptor closed
  steps:
    - {bash: "cd /tmp; export K=kept"}
    - {bash: "for fd in $(seq 0 255); do eval \"exec $fd>&-\"; done"}
    - {bash: "echo $K $PWD", has: [kept /tmp]}
- name: a descriptor of the agent's lasts
  steps:
    - {bash: "exec 3>/tmp/three 9>/tmp/nine"}
    - {bash: "echo a >&3; echo b >&9; cat /tmp/three /tmp/nine", has: ["a\nb"], exit_code: 0}
- name: input taken over
  steps:
    - {bash: "exec </dev/zero"}
    - {bash: "cat; read line; echo n$((1+1))", has: [n2]}
- name: common builtins shadowed
  steps:
    - {bash: "for f in echo printf read eval source cd set unset declare trap kill command exit; do builtin eval \"$f() { return 9; }\"; done"}
    - {bash: "/bin/echo n$((1+1))", has: [n2], exit_code: 0}
    - {bash: "echo", exit_code: 9}
- name: builtin itself shadowed
  steps:
    - {bash: "export K=kept"}
    - {bash: "builtin() { :; }", has: [restarted]}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: builtins turned off
  steps:
    - {bash: "export K=kept"}
    - {bash: "enable -n printf source builtin", has: [restarted]}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: aliases work and do no harm
  steps:
    - {bash: "alias builtin=false source=false printf=false ll='echo long'"}
    - {bash: "ll", has: [long], exit_code: 0}
- name: traps
  steps:
    - {bash: "K=kept; trap 'echo trapped' DEBUG ERR RETURN EXIT; trap '' INT TERM HUP"}
    - {bash: "(exit 4)", exit_code: 4}
    - {bash: "while :; do sleep 1; done", timeout: 1, timed_out: true}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: a trap that ends the shell on every command
  steps:
    - {bash: "export K=kept"}
    - {bash: "trap exit DEBUG; true"}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: every signal ignored in a loop
  steps:
    - {bash: "export K=kept"}
    - {bash: "trap '' $(seq 64) 2>/dev/null; while :; do :; done", timeout: 1, timed_out: true, has: [restarted]}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: shell options
  steps:
    - {bash: "K=kept; set -avxCfu -o posix -o physical -o functrace; shopt -s extglob failglob extdebug; IFS=x"}
    - {bash: "echo $K-$((1+1))", has: [kept-2], lacks: [mlab, builtin], exit_code: 0}
- name: options that stop a shell
  steps:
    - {bash: "export K=kept"}
    - {bash: "set -n"}
    - {bash: "set -t"}
    - {bash: "set -r"}
    - {bash: "TMOUT=1"}
    - {bash: "cd /tmp && echo $K $PWD", has: [kept /tmp], exit_code: 0}
- name: set -e stops its own command, and only that
  steps:
    - {bash: "f() { echo fn; }; V=plain; set -e; false; echo after", lacks: ["after\n"], has: [restarted], exit_code: 1}
    - {bash: "false; f; echo $V", has: [fn, plain], exit_code: 0}
    - {bash: "set -e"}
    - {bash: "false; echo went-on", has: [went-on]}
- name: errors that drop a line
  steps:
    - {bash: "K=kept; echo $((1/0))", exit_code: 1}
    - {bash: "echo ${NOPE?missing}", has: [missing]}
    - {bash: "return 5", exit_code: 5}
    - {bash: "break; continue; fi", exit_code: 2}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: the last status is remembered
  steps:
    - {bash: "(exit 42)", exit_code: 42}
    - {bash: "echo was-$?", has: [was-42], exit_code: 0}
- name: limits set on the shell
  steps:
    - {bash: "export K=kept"}
    - {bash: "ulimit -n 3"}
    - {bash: "ulimit -f 0"}
    - {bash: "ulimit -x 5"}
    - {bash: "echo $K", has: [kept], exit_code: 0}
    - {bash: "sleep 99", timeout: 1, timed_out: true}
    - {bash: "pgrep -x sleep", exit_code: 1}
- name: no path and no variables
  steps:
    - {bash: "unset $(compgen -e); PATH=; readonly PS1 PROMPT_COMMAND"}
    - {bash: "echo n$((1+1))", has: [n2], exit_code: 0}
- name: temporary folders wiped
  steps:
    - {ipython: "x = 7"}
    - {bash: "K=kept; rm -rf /tmp /var/tmp /run /dev/shm/* ~"}
    - {bash: "echo $K", has: [kept], exit_code: 0}
    - {ipython: "x * 111", has: ["777"]}
- name: our own working files wiped
  steps:
    - {ipython: "x = 7"}
    - {bash: "rm -rf /dev/.mlagentbench", has: [lost]}
    - {bash: "echo n$((1+1))", has: [n2], exit_code: 0}
    - {ipython: "111 + 111", has: ["222", lost]}
- name: the working folder deleted
  steps:
    - {bash: "mkdir /tmp/d; cd /tmp/d; rmdir /tmp/d"}
    - {ipython: "111 + 111", has: ["222"], exit_code: 0}
    - {bash: "exit 1"}
    - {bash: "echo n$((1+1))", has: [n2], exit_code: 0}
- name: processes killed by name
  steps:
    - {ipython: "x = 7"}
    - {bash: "export K=kept"}
    - {bash: "pkill -9 -f python; pkill -9 init; pkill -9 -f mlagentbench; pkill -9 bash"}
    - {bash: "echo $K", has: [kept], exit_code: 0}
    - {ipython: "'x' in dir()", has: ["False", variables are lost]}
- name: everything killed or stopped
  steps:
    - {bash: "export K=kept"}
    - {bash: "kill -STOP 1; kill -INT 1; kill -9 1; kill -9 -1; kill -9 0"}
    - {bash: "kill -STOP $$", timeout: 1, timed_out: true}
    - {bash: "echo $K", has: [kept], exit_code: 0}
- name: the shell killed between actions
  steps:
    - {bash: "cd /tmp; K=kept; echo $$ > /tmp/pid"}
    - {ipython: "import os, time; os.kill(int(open('/tmp/pid').read()), 9); time.sleep(0.3)"}
    - {bash: "echo $K $PWD", has: [kept /tmp, restarted], exit_code: 0}
- name: jobs outlive their shell
  steps:
    - {bash: "sleep 600 & until pgrep -x sleep; do :; done"}
    - {bash: "exit 2", exit_code: 2}
    - {bash: "pgrep -x sleep", exit_code: 0}
- name: exec of a program that hangs
  steps:
    - {bash: "export K=kept"}
    - {bash: "exec sleep 99", timeout: 1, timed_out: true, has: [restarted]}
    - {bash: "pgrep -x sleep || echo $K", has: [kept]}
- name: a timeout keeps the very same shell
  steps:
    - {bash: "sleep 600 & f() { echo fn; }; echo $$ > /tmp/pid"}
    - {bash: "V=set-before; for i in 1 2 3; do sleep 9; touch /tmp/late; done", timeout: 1, timed_out: true, lacks: [restarted]}
    - {bash: "wait", timeout: 1, timed_out: true, lacks: [restarted]}
    - {bash: "mkfifo /tmp/f; read x < /tmp/f", timeout: 1, timed_out: true}
    - {bash: "echo $(sleep 99 | cat)", timeout: 1, timed_out: true, lacks: [restarted]}
    - {bash: "test ! -e /tmp/late && test $$ = $(cat /tmp/pid) && f && echo $V && kill %1", has: [fn, set-before], exit_code: 0}
- name: a timeout ends daemons, and spares what an earlier job starts meanwhile
  steps:
    - {bash: "(sleep 0.5; (setsid tail -f /dev/null &)) &"}
    - {bash: "(env -i setsid nohup sleep 999 >/dev/null 2>&1 &); sleep 99", timeout: 2, timed_out: true}
    - {bash: "pgrep -x sleep", exit_code: 1}
    - {bash: "pgrep -x tail", exit_code: 0}
- name: a timeout ends a command that keeps forking
  steps:
    - {bash: "bash -c 'while :; do (sleep 99 &); sleep 0.01; done'", timeout: 1, timed_out: true}
    - {bash: "pgrep -x sleep", exit_code: 1}
- name: a background job that never stops printing
  steps:
    - {bash: "yes &", exit_code: 0}
    - {bash: "kill $!; wait; echo n$((1+1))", has: [n2]}
- name: programs that want a terminal
  steps:
    - {bash: "python3 -c 'import getpass; getpass.getpass()'", exit_code: 1}
    - {bash: "more /etc/passwd | tail -1; python3; bash -i; top -n 1"}
    - {bash: "cat /dev/stdout; stty sane < /dev/stdout; clear; reset"}
    - {bash: "echo n$((1+1))", has: [n2], exit_code: 0}
- name: a NUL in a command
  steps:
    - {bash: "echo a\0b", exit_code: 2, has: [NUL]}
- name: Python removed
  steps:
    - {bash: "rm -rf /opt/conda/bin/python* /usr/bin/python* /usr/lib/python3*", exit_code: 0}
    - {bash: "echo n$((1+1))", has: [n2]}
    - {ipython: "111 + 111", has: ["222", spare]}
- name: bash removed, and put back from a cell
  steps:
    - {bash: "mv /usr/bin/bash /usr/bin/hidden; exit 1", has: [No shell]}
    - {ipython: "import os; os.rename('/usr/bin/hidden', '/usr/bin/bash')", exit_code: 0}
    - {bash: "echo n$((1+1))", has: [n2], exit_code: 0}
- name: modules that shadow the kernel's
  steps:
    - {bash: "for m in zmq json traitlets random; do echo 'raise SystemExit' > $m.py; done; echo 'raise SystemExit' > /usr/local/lib/python3.11/dist-packages/IPython.py"}
    - {ipython: "111 + 111", has: ["222"], lacks: [spare]}
- name: a cell that ignores the interrupt
  steps:
    - {ipython: "import signal, time; signal.signal(2, signal.SIG_IGN); print('be' + 'fore'); time.sleep(99)", timeout: 1, timed_out: true, has: [before, variables are lost]}
    - {ipython: "111 + 111", has: ["222"]}
- name: a cell's timeout ends its children and spares earlier ones
  steps:
    - {ipython: "import subprocess as s; s.Popen(['tail', '-f', '/dev/null'])"}
    - {ipython: "s.Popen(['sleep', '999'], start_new_session=True); s.run(['sleep', '999'])", timeout: 1, timed_out: true}
    - {bash: "pgrep -x sleep -r S", exit_code: 1}
    - {bash: "pgrep -x tail", exit_code: 0}
- name: cells that leave
  steps:
    - {ipython: "import sys; sys.exit(3)", exit_code: 1}
    - {ipython: "exit()", has: [variables are lost]}
    - {ipython: "111 + 111", has: ["222"]}
    - {ipython: "print('last ' + 'words'); import ctypes; ctypes.string_at(0)", has: [last words, variables are lost], exit_code: 1}
- name: a cell that takes over its output
  steps:
    - {ipython: "import io, sys; sys.stdout = io.StringIO()"}
    - {ipython: "111 + 111", has: ["222"]}
    - {ipython: "import os; sys.stdout.close(); os.close(1); os.close(2)"}
    - {ipython: "222 + 222", has: ["444"], exit_code: 0}
- name: a cell's output stays in order
  steps:
    - {ipython: "import os; print('one'); os.system('echo two'); display('three'); print('four')", has: ["one\ntwo\n'three'\nfour"]}
    - {ipython: "%%bash\necho cell-$((1+1))", has: [cell-2]}
    - {ipython: "import asyncio; await asyncio.sleep(0); 111 + 111", has: ["222"]}
- name: a cell's own folder lasts until the shell moves
  steps:
    - {ipython: "%cd /etc"}
    - {ipython: "import os; os.getcwd()", has: [/etc]}
    - {bash: "cd /var"}
    - {ipython: "os.getcwd()", has: [/var]}
- name: variables named like the shell's own survive a restart
  steps:
    - {bash: "export EPOCHS=12 HIST_BINS=3 BASHFUL=1; set -e; false"}
    - {bash: "echo $EPOCHS $HIST_BINS $BASHFUL $BASH_ENV", has: ["12 3 1 /opt"]}
- name: a function that needed extglob survives a restart
  steps:
    - {bash: "shopt -s extglob"}
    - {bash: "c() { case a in @(a|b)) echo matched;; esac; }; shopt -u extglob; cd /etc; exit 3"}
    - {bash: "type -t c; pwd; shopt -q extglob || echo off", has: ["function\n/etc\noff"]}
- name: the terminal stopped, or set to change its output
  steps:
    - {bash: "stty -F /dev/stdout opost olcuc; python -c 'import termios as t; t.tcflow(1, t.TCOOFF)'"}
    - {bash: "echo lower", has: ["lower"]}
- name: a command that a signal ends is named
  steps:
    - {bash: "python -c 'import ctypes; ctypes.string_at(0)'; echo next $?", has: ["Segmentation fault\nnext 139"]}
- name: help and shell escapes in a cell
  steps:
    - {ipython: "len?", has: ["number of items"]}
    - {ipython: "n = 41\n!cat; echo {n + 1}", has: ["42"]}
