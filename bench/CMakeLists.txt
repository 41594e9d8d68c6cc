add_executable(bench_cases cases.cpp)
target_link_libraries(bench_cases PRIVATE gfsim::explore)

find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_library(NTL_LIBRARY ntl REQUIRED)
add_executable(bench_reference reference_speed.cpp)
target_link_libraries(bench_reference PRIVATE gfsim::arith nlohmann_json::nlohmann_json
                                              OpenSSL::Crypto ${NTL_LIBRARY})
