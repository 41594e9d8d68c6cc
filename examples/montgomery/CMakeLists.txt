cmake_minimum_required(VERSION 3.25)
project(montgomery LANGUAGES CXX)

find_package(gfsim REQUIRED)
add_executable(my-gfsim montgomery.cpp pipelined.cpp)
target_link_libraries(my-gfsim PRIVATE gfsim::main)
