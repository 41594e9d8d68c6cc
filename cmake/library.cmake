# gfsim_library(FOLDER [SELF_REGISTERING] [APART folders...] [WITHOUT folders...] USES targets...)
# makes gfsim::FOLDER of every source in FOLDER, so that a new file needs no build line.
#
# The files of one folder are compiled together, which halves the build, so their private names must
# differ. That is not so in the APART folders, where users add files of their own.
#
# Files named *_avx2.cpp, *_avx512.cpp or *_vbmi.cpp are compiled for that level, and only on
# x86-64; they must be reached through gfsim::active_isa() alone.
function(gfsim_library folder)
  cmake_parse_arguments(arg "SELF_REGISTERING" "" "APART;WITHOUT;USES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  foreach(left_out IN LISTS arg_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${left_out}/[^/]*$")
  endforeach()

  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpclmul -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512vl)
  set(vbmi_flags ${avx512_flags} -mavx512vbmi -mvpclmulqdq)
  foreach(level avx2 avx512 vbmi)
    set(level_sources ${sources})
    list(FILTER level_sources INCLUDE REGEX "_${level}\\.cpp$")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      set_source_files_properties(${level_sources} PROPERTIES COMPILE_OPTIONS "${${level}_flags}")
    else()
      list(FILTER sources EXCLUDE REGEX "_${level}\\.cpp$")
    endif()
  endforeach()

  set_property(GLOBAL APPEND PROPERTY GFSIM_FOLDERS ${folder})
  set(archive gfsim_${folder})
  add_library(${archive} STATIC ${sources})
  set_target_properties(${archive} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH group)
    if(NOT group IN_LIST arg_APART AND NOT path MATCHES "_portable\\.cpp$")
      string(MAKE_C_IDENTIFIER ${group} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  target_compile_features(${archive} PUBLIC cxx_std_20)
  target_include_directories(${archive} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(${archive} PUBLIC ${arg_USES})

  # Nothing refers to a file that registers itself, so the linker must be told to keep it.
  add_library(${archive}_link INTERFACE)
  add_library(gfsim::${folder} ALIAS ${archive}_link)
  if(arg_SELF_REGISTERING)
    target_link_libraries(${archive}_link INTERFACE
                          "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:${archive}>>")
  else()
    target_link_libraries(${archive}_link INTERFACE ${archive})
  endif()
endfunction()
