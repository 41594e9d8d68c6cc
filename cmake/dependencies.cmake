find_package(Boost 1.74 REQUIRED COMPONENTS program_options)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET systemc)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  if(NOT XBYAK_INCLUDE_DIR)
    message(WARNING "Without Xbyak (libxbyak-dev), simulation uses the slower portable kernels.")
  endif()
endif()

# SystemC refuses to link with code that announces another C++ standard than its own.
set(GFSIM_SYSTEMC_STANDARD 201703L CACHE STRING "The __cplusplus that SystemC was built with")
add_library(gfsim_systemc INTERFACE)
add_library(gfsim::systemc ALIAS gfsim_systemc)
target_compile_definitions(gfsim_systemc INTERFACE SC_CPLUSPLUS=${GFSIM_SYSTEMC_STANDARD})
target_link_libraries(gfsim_systemc INTERFACE PkgConfig::SYSTEMC)

# When SystemC 2.3.4 switches threads, it frees AddressSanitizer's fake stack and leaves it with the
# wrong stack bounds. So nothing may use the first, and code that SystemC runs in gets no redzones.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=address" AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-fsanitize-address-use-after-return=never)
  target_compile_options(gfsim_systemc INTERFACE "SHELL:-mllvm -asan-stack=0")
endif()
