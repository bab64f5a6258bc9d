# A PBS cluster that allocates whole nodes and launches with PALS's mpiexec.
scheduler: pbs
queue: prod
account: my-project
time_limit: 1h
ranks_per_node: 32
mpicc: cc
launcher: mpiexec
directives: [-l filesystems=home:eagle]
max_jobs: 10
analysis:
  java: /soft/java/17/bin/java
