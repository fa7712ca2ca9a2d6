# The library is static, so its users link what it uses.
include(CMakeFindDependencyMacro)
# A folder on PATH, such as slang's from conda-forge, may have other versions of these beside it.
set(hypersafe_callers_use_of_path ${CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH})
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
find_dependency(Boost 1.74 COMPONENTS filesystem regex)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(simdjson)
find_dependency(TBB)
find_dependency(Threads)
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH ${hypersafe_callers_use_of_path})
include(${CMAKE_CURRENT_LIST_DIR}/hypersafe-targets.cmake)
