# The MUMPS sparse solver's own test, in Fortran. It reads a system whose solution is 1 to 5.
# On Debian: apt install mumps-test
name: mumps
runs: 5
experiments:
  - name: simple
    command: /usr/lib/mumps/dsimpletest
    stdin: /usr/lib/mumps/input_simpletest_real
    processes: 3
    noise: [0, 200us]
    timeout: 5m
    success: 'Solution is +(1\.0{9}|0\.9{9})\d* +(2\.0{9}|1\.9{9})\d* +(3\.0{9}|2\.9{9})\d* +(4\.0{9}|3\.9{9})\d* +(5\.0{9}|4\.9{9})'
    metrics: {first_unknown: 'Solution is +(\S+)'}
