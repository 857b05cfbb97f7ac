# For Inspect's own Docker provider:
#   python -m signoff.sandboxes.image
#   inspect eval tasks/r030 --sandbox docker:sandboxes/compose.yaml
# The limits are SandboxConfig's defaults. The memory limit counts the folders too.
services:
  default:
    image: signoff-sandbox:compose
    x-local: true
    # The command server gets no requests here. It is a process 1 that reaps orphans and that no
    # command can kill, which an init with a `sleep` under it is not.
    command: [/opt/venv/bin/python, -I, -m, _sandbox.server]
    stdin_open: true
    stop_signal: SIGKILL
    hostname: sandbox
    network_mode: none
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    cpus: 2
    mem_limit: 7936m
    memswap_limit: 7936m
    pids_limit: 512
    shm_size: 256m
    tmpfs:
      - /workspace:exec,size=2048m,uid=1001,gid=1001,mode=755
      - /tmp:exec,size=1024m,mode=1777
      - /var/tmp:exec,size=256m,mode=1777
      - /task:exec,mode=755
