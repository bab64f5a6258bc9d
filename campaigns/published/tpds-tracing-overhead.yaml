# The paper's tracing overhead study: 16 to 2,048 processes; needs miniAMR.x on PATH
# The number of runs is our choice. The report's overhead table has the result.
name: tpds-tracing-overhead
citation: >-
  D. Chapp, N. Tan, S. Bhowmick and M. Taufer, "Identifying Degrees and Sources of Non-Determinism in
  MPI Applications via Graph Kernels", IEEE TPDS, 2021.
  Its artifact (github.com/TauferLab/SC20_ANACIN-X_Archive) gives settings but no results, so nothing is
  claimed.
runs: 10
experiments:
  - name: miniamr
    command: >-
      miniAMR.x --npx ${x} --npy ${y} --npz ${z} --nx 8 --ny 8 --nz 8 --init_x 1 --init_y 1 --init_z 1
      --num_refine 4 --uniform_refine 0 --max_blocks 8000 --lb_opt 1
      --num_tsteps 100 --stages_per_ts 16 --checksum_freq 4 --num_objects 2
      --object 2 0 -1.10 -1.10 -1.10 0.030 0.030 0.030 1.5 1.5 1.5 0.0 0.0 0.0
      --object 2 0 0.5 0.5 1.76 0.0 0.0 -0.025 0.75 0.75 0.75 0.0 0.0 0.0
    processes: [16, 64, 512, 1024, 2048]
    parameters:
      x: [4, 4, 8, 16, 16]
      y: [2, 4, 8, 8, 16]
      z: [2, 4, 8, 8, 8]
    zip: [[processes, x, y, z]]
    tracing: [off, events, callstacks]
    keep: none
