# 'reprise run' runs this file, and 'reprise plan' says what that would do.
name: study                     # results go to results/study
runs: 10                        # repetitions of each cell
experiments:
  - name: race
    pattern: message_race       # or amg2013, unstructured_mesh, mcb_grid
    processes: [4, 8]           # a list makes one cell for each value
    iterations: 10
    nondeterminism: {from: 0, to: 1, step: 0.25}

  # Your own MPI program, unchanged. Build it with -g to get source lines.
  # - name: solver
  #   command: [./solver, in.dat]   # without mpirun
  #   processes: 4
  #   timeout: 5m
  #   expect: deterministic         # exit with 3 if the runs differ
