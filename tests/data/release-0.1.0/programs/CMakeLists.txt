cmake_minimum_required(VERSION 3.25)
project(programs_for_0_1_0 LANGUAGES CXX)

add_subdirectory(montgomery)
add_subdirectory(platform)

find_package(gfsim REQUIRED)
add_executable(snippets snippets.cpp)
target_link_libraries(snippets PRIVATE gfsim::models)
