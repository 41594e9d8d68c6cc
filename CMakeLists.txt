cmake_minimum_required(VERSION 3.25)
project(gfsim VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Cycle-accurate simulator and design-space explorer for GF(2^m) hardware")

option(GFSIM_TESTS "Build the tests" ON)
option(GFSIM_FUZZ "Build the fuzzer, which needs Clang and the sanitizers" OFF)
option(GFSIM_BENCH "Build the benchmark programs" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# Fused multiply-add would make estimates differ in the last bit from one machine to another.
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers
                    -ffp-contract=off)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

gfsim_library(base USES fmt::fmt Boost::headers)
gfsim_library(arith USES gfsim::base Boost::headers)
if(XBYAK_INCLUDE_DIR)
  gfsim_library(circuit USES gfsim::base)
  target_include_directories(gfsim_circuit SYSTEM PRIVATE "${XBYAK_INCLUDE_DIR}")
  target_compile_definitions(gfsim_circuit PRIVATE GFSIM_TRANSLATOR)
else()
  gfsim_library(circuit WITHOUT circuit/native USES gfsim::base)
endif()
set_property(SOURCE circuit/engine/kernels.cpp PROPERTY COMPILE_OPTIONS -fno-jump-tables)
gfsim_library(arch SELF_REGISTERING APART arch arch/designs USES gfsim::arith gfsim::circuit)
gfsim_library(models SELF_REGISTERING APART models/operations
              USES gfsim::arch gfsim::systemc)
gfsim_library(explore SELF_REGISTERING
              USES gfsim::models nlohmann_json::nlohmann_json SQLite::SQLite3
                   Boost::program_options ZLIB::ZLIB)
# Eigen is all headers, so users of the installed package do not need it.
target_link_libraries(gfsim_explore PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
set_property(SOURCE explore/synthesis/least_squares.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# Where a program that was built outside this tree, with architectures of its own, finds configs/.
if(SKBUILD)
  set(fallback_configs "")
else()
  set(fallback_configs "${PROJECT_SOURCE_DIR}/configs")
endif()
set_property(SOURCE explore/installation.cpp PROPERTY COMPILE_DEFINITIONS
             GFSIM_VERSION="${PROJECT_VERSION}" GFSIM_FALLBACK_CONFIGS="${fallback_configs}")
# The build id is the program's version in the key of a stored result. Symbols are bound at
# the start, or each forked worker would look them up again.
target_link_options(gfsim_explore INTERFACE LINKER:--build-id LINKER:-z,now)

add_executable(gfsim explore/main.cpp)
target_link_libraries(gfsim PRIVATE gfsim::explore)

include(cmake/install.cmake)

if(GFSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GFSIM_BENCH)
  add_subdirectory(bench)
endif()
