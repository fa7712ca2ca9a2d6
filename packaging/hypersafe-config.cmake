# The library is static, so its users link what it uses.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74 COMPONENTS filesystem regex)
find_dependency(fmt)
find_dependency(nlohmann_json)
find_dependency(simdjson)
find_dependency(TBB)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/hypersafe-targets.cmake)
