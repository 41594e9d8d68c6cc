# Installs gfsim, moves the prefix, builds copies of the examples against it, and uses them.
set(work "${BUILD}/tests/examples")
file(REMOVE_RECURSE "${work}")
file(COPY "${SOURCE}/examples/" DESTINATION "${work}")
file(COPY "${SOURCE}/tests/data/release-0.1.0/programs/" DESTINATION "${work}/released")
unset(ENV{GFSIM_CONFIGS})

# expect(PATTERN COMMAND...) fails unless the command succeeds and its output matches.
function(expect pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN}\nshould print '${pattern}', and gave ${status}:\n${output}${errors}")
  endif()
endfunction()

expect("gfsim-config.cmake" "${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${work}/staged")
file(RENAME "${work}/staged" "${work}/prefix")
# This technology tells the installed configs from those of the source tree.
set(technologies "${work}/prefix/share/gfsim/configs/technology")
file(COPY_FILE "${technologies}/unit.json" "${technologies}/installed.json")
expect("\"status\": \"ok\"" prefix/bin/gfsim run gnb-dl-pipo m=163 --tech installed --json)

foreach(example platform montgomery released)
  expect("Build files have been written" "${CMAKE_COMMAND}" -S ${example} -B ${example}/build
         -G "${GENERATOR}" "-DCMAKE_PREFIX_PATH=${work}/prefix" "-DCMAKE_CXX_COMPILER=${COMPILER}"
         "-DCMAKE_CXX_FLAGS=${FLAGS}")
  expect("Linking" "${CMAKE_COMMAND}" --build ${example}/build)
endforeach()

foreach(program platform/build/platform released/build/platform/platform)
  expect("in 59 clocks, which is right.*in 82 clocks, which is right" ${program})
endforeach()
expect("24 designs conform" released/build/montgomery/my-gfsim check pb-montgomery)
expect("countdown 6, interval 1, transaction 85, bus 0.588" released/build/snippets)
if(EXISTS "${work}/prefix/include/gfsim/circuit/estimate")
  message(FATAL_ERROR "headers that the manual does not show are installed")
endif()

set(program montgomery/build/my-gfsim)
expect("pb-digit-serial.*pb-montgomery" ${program} list)
expect("montgomery_mul" ${program} describe pb-montgomery)
foreach(name pb-montgomery pb-montgomery-parallel pb-montgomery-two-stages)
  expect("24 designs conform" ${program} check ${name})
endforeach()
expect("\"latency_cycles\": 15," ${program} run pb-montgomery m=233 d=16 --tech installed --json)
# x^8 is 0x1b in the field of AES, and it cancels the factor x^(-8).
expect("\"result\": \"0x57\"" ${program} run pb-montgomery poly=8,4,3,1,0 d=3 --in a=57 --in b=1b
       --json)
expect("pb-montgomery" ${program} sweep montgomery/sweep.json --out sweep --no-report)
# ./check makes this Python before it runs the tests.
if(EXISTS "${SOURCE}/.venv/bin/python")
  set(ENV{GFSIM_PYTHON} "${SOURCE}/.venv/bin/python")
  expect(".*" ${program} report sweep)
  expect("pb-montgomery" "${CMAKE_COMMAND}" -E cat sweep/report.html)
endif()

expect("montgomery_tb.v" ${program} export pb-montgomery m=17 d=5 --out verilog --top montgomery)
expect("^$" iverilog -g2012 -o bench verilog/montgomery.v verilog/montgomery_tb.v)
expect("PASS" vvp bench)
