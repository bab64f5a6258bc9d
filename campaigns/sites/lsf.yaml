# An LSF cluster that allocates slots.
scheduler: lsf
queue: normal
account: my-project
time_limit: 90m
memory: 16GiB
ranks_per_node: 32
setup:
  - source /opt/mpi/env.sh
launcher: mpirun
runs_per_job: 20
analysis:
  queue: short
  java: /opt/java/17/bin/java
