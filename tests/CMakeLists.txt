find_package(Catch2 2.13 REQUIRED)
include(Catch)
set(GFSIM_TEST_SPEC "" CACHE STRING "A Catch2 test spec that picks the cases for ctest")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC Catch2::Catch2 gfsim::base nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE GFSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The runner is large and never hot.
target_compile_options(test_support PRIVATE -O0)

# One program for each folder. ctest runs every test case in a process of its own, which SystemC
# needs: it elaborates once.
foreach(folder base arith circuit arch models explore)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${folder} ${sources})
  target_compile_options(test_${folder} PRIVATE -O0)
  # Most of a test file's time goes into its headers.
  set_target_properties(test_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP tests)
  target_link_libraries(test_${folder} PRIVATE test_support gfsim::${folder})
  if(folder MATCHES "arch|models|explore")
    target_sources(test_${folder} PRIVATE main_systemc.cpp)
    target_link_libraries(test_${folder} PRIVATE gfsim::models)
  else()
    target_sources(test_${folder} PRIVATE main_plain.cpp)
  endif()
  catch_discover_tests(test_${folder} TEST_SPEC ${GFSIM_TEST_SPEC} TEST_PREFIX "${folder}: "
                       PROPERTIES TIMEOUT 900)
endforeach()

target_sources(test_explore PRIVATE fuzz/parsers.cpp)
if(GFSIM_FUZZ)
  add_executable(fuzz_parsers fuzz/fuzzer.cpp fuzz/parsers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE gfsim::explore)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
  # Coverage counters slow the engines down, so only what parses gets them.
  foreach(folder base arch explore)
    target_compile_options(gfsim_${folder} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  set_property(SOURCE ../arith/modulus.cpp DIRECTORY .. APPEND
               PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

add_test(NAME "examples: built against the installed package"
         COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
                 "-DGENERATOR=${CMAKE_GENERATOR}" "-DCOMPILER=${CMAKE_CXX_COMPILER}"
                 "-DFLAGS=${CMAKE_CXX_FLAGS}" -P "${CMAKE_CURRENT_SOURCE_DIR}/examples_test.cmake")
