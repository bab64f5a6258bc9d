# A GPU partition, with compiler and ranks in a container.
scheduler: slurm
queue: gpu
time_limit: 2h
gpus: 4
ranks_per_node: 4
exclusive: true
container: [apptainer, exec, --nv, --bind, /scratch, /scratch/images/solver.sif]
launcher: srun --mpi=pmix
analysis:
  queue: serial
