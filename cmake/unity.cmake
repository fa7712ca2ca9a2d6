# With CMAKE_UNITY_BUILD, each folder is one translation unit, which more than halves the time to build and to lint.
# So the names that files keep to themselves must differ within a folder.
function(group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A grammar's rules have short names, so each grammar stays a unit of its own.
set_source_files_properties(src/formats/autohyper/explicit_system.cpp src/spec/peer_grammars.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
