cmake_minimum_required(VERSION 3.25)
project(hypersafe VERSION 0.3.0 DESCRIPTION "A model checker for hyperproperties" LANGUAGES CXX)

option(HYPERSAFE_TESTS "Build the tests" OFF)
option(HYPERSAFE_WERROR "Treat warnings as errors" OFF)
set(HYPERSAFE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${HYPERSAFE_WERROR}>:-Werror>)
# GCC 12 warns falsely inside std::string at -O3.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-psabi>")
# Clang knows no `ivdep`, and takes X3's `a >> b > c` for a slip.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-pragmas;-Wno-overloaded-shift-op-parentheses>")
if(HYPERSAFE_SANITIZE)
  add_compile_options(-fsanitize=${HYPERSAFE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -DHYPERSAFE_SANITIZED)
  add_link_options(-fsanitize=${HYPERSAFE_SANITIZE})
endif()

# A folder on PATH, such as slang's from conda-forge, may have other versions of our libraries beside it.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)

if(EMSCRIPTEN)
  include(cmake/playground.cmake)
  return()
endif()

# Otherwise a change to any file moves the hot loops of all others, and their speed by up to a quarter.
add_compile_options(-falign-functions=64 -falign-loops=64)

set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS filesystem regex)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/((cli|mpi|platform/wasm)/[^/]*|playground/(meaning/)?[^/]*)$")

add_library(hypersafe_core STATIC ${library_sources})
target_compile_features(hypersafe_core PUBLIC cxx_std_20)
target_include_directories(hypersafe_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include> PRIVATE src)
set_target_properties(hypersafe_core PROPERTIES OUTPUT_NAME hypersafe EXPORT_NAME hypersafe)
add_library(hypersafe::hypersafe ALIAS hypersafe_core)
target_link_libraries(hypersafe_core PRIVATE
  Boost::filesystem Boost::regex fmt::fmt nlohmann_json::nlohmann_json simdjson::simdjson TBB::tbb Threads::Threads ${CMAKE_DL_LIBS})

add_executable(hypersafe ${cli_sources})
target_compile_definitions(hypersafe PRIVATE HYPERSAFE_VERSION="${PROJECT_VERSION}")
target_include_directories(hypersafe PRIVATE src)
target_link_libraries(hypersafe PRIVATE hypersafe_core CLI11::CLI11 fmt::fmt tomlplusplus::tomlplusplus)

include(GNUInstallDirs)
# The program finds its modules beside it in the build folder, and under lib once it is installed.
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/hypersafe)
# One path serves both, since CMake pads a path that it must rewrite with empty entries, which mean the current folder.
set_target_properties(hypersafe PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${modules};$ORIGIN")

file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

include(cmake/unity.cmake)
group_by_folder(hypersafe_core)
group_by_folder(hypersafe)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()

if(HYPERSAFE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
