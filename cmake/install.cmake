# Two components: "program" is gfsim and its configs; "development" is what find_package needs.
include(CMakePackageConfigHelpers)

# The Python package keeps configs/ beside bin/.
if(SKBUILD)
  set(configs_folder configs)
else()
  set(configs_folder "${CMAKE_INSTALL_DATADIR}/gfsim/configs")
endif()
set(include_folder "${CMAKE_INSTALL_INCLUDEDIR}/gfsim")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/gfsim")

install(TARGETS gfsim COMPONENT program)
install(DIRECTORY configs/ DESTINATION "${configs_folder}" COMPONENT program)

# gfsim::main turns a user's architectures into a program with every command. It is compiled with
# them, so that the program knows where the package's configs are, even after the prefix has moved.
add_library(gfsim_main INTERFACE)
add_library(gfsim::main ALIAS gfsim_main)
set_target_properties(gfsim_main PROPERTIES EXPORT_NAME main)
target_link_libraries(gfsim_main INTERFACE gfsim::explore)
target_sources(gfsim_main INTERFACE
               "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/explore/main.cpp>"
               "$<INSTALL_INTERFACE:${include_folder}/explore/main.cpp>")
target_compile_definitions(gfsim_main INTERFACE
    "$<INSTALL_INTERFACE:GFSIM_PACKAGE_CONFIGS=\"$<INSTALL_PREFIX>/${configs_folder}\">")
install(FILES explore/main.cpp DESTINATION "${include_folder}/explore" COMPONENT development)

set_target_properties(gfsim_systemc PROPERTIES EXPORT_NAME systemc)
install(TARGETS gfsim_main gfsim_systemc EXPORT gfsim COMPONENT development)

get_property(folders GLOBAL PROPERTY GFSIM_FOLDERS)
foreach(folder IN LISTS folders)
  set_target_properties(gfsim_${folder} PROPERTIES EXPORT_NAME ${folder}_archive)
  set_target_properties(gfsim_${folder}_link PROPERTIES EXPORT_NAME ${folder})
  install(TARGETS gfsim_${folder} gfsim_${folder}_link EXPORT gfsim COMPONENT development
          INCLUDES DESTINATION "${include_folder}")
endforeach()

# The headers that the manual shows, and those that they include. All others may change freely.
set(unvisited
    base/errors.hpp base/integers.hpp arith/normal_field.hpp arith/polynomial_field.hpp
    circuit/builder.hpp circuit/operations.hpp circuit/tokens.hpp arch/architecture.hpp
    arch/design.hpp arch/parameter.hpp arch/blocks/timer.hpp arch/processor/sequencer.hpp
    models/accelerator.hpp models/bus.hpp models/clocked_core.hpp models/conformance.hpp
    models/core.hpp models/host.hpp models/operation.hpp models/platform.hpp
    models/simulation.hpp explore/command_line.hpp)
set(public_headers "")
while(unvisited)
  list(POP_FRONT unvisited header)
  if(header IN_LIST public_headers)
    continue()
  endif()
  list(APPEND public_headers ${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION "${include_folder}/${folder}" COMPONENT development)
  file(STRINGS ${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"(.*)\".*" "\\1")
  list(APPEND unvisited ${includes})
endwhile()

install(EXPORT gfsim NAMESPACE gfsim:: FILE gfsim-targets.cmake DESTINATION "${package_folder}"
        COMPONENT development)
write_basic_package_version_file(gfsim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/gfsim-config.cmake "${PROJECT_BINARY_DIR}/gfsim-config-version.cmake"
        DESTINATION "${package_folder}" COMPONENT development)
