# The core as WebAssembly. scripts/playground configures this with Emscripten, and builds the site around it.
set(HYPERSAFE_BUDDY_SOURCE "" CACHE PATH "BuDDy's src folder")
set(HYPERSAFE_HOST_HEADERS /usr/include CACHE PATH "Where Boost, fmt and nlohmann-json are, of which only headers are used")
enable_language(C)
# -O3 would make the download larger.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Emscripten must not see the host's C library, which lies beside these.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(library boost fmt nlohmann)
  file(CREATE_LINK ${HYPERSAFE_HOST_HEADERS}/${library} ${headers}/${library} SYMBOLIC)
endforeach()

# BuDDy jumps out of an operation to reorder, and our hooks throw through it.
set(unwinding -fwasm-exceptions -sSUPPORT_LONGJMP=wasm)
add_compile_options(-fwasm-exceptions -mbulk-memory -msign-ext -mnontrapping-fptoint)

file(GLOB buddy_sources ${HYPERSAFE_BUDDY_SOURCE}/*.c ${HYPERSAFE_BUDDY_SOURCE}/cppext.cxx)
add_library(buddy STATIC ${buddy_sources})
file(CONFIGURE OUTPUT buddy_config/config.h CONTENT "")
target_include_directories(buddy SYSTEM PUBLIC ${HYPERSAFE_BUDDY_SOURCE} PRIVATE ${PROJECT_BINARY_DIR}/buddy_config)
target_compile_definitions(buddy PRIVATE PACKAGE_VERSION="2.4" MAJOR_VERSION=2 MINOR_VERSION=4)
target_compile_options(buddy PRIVATE ${unwinding} -w)
set_target_properties(buddy PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

file(GLOB_RECURSE sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS src/*.cpp)
set(native_only
  cli/ library/ mpi/ platform/linux/ concolic/ learn/
  "system/(child|join_mpi)"
  formats/registry "formats/dot/(automaton|graph|labels|lowering|reader|writers)" "formats/verilog/[^w]"
  "gates/(abc|solver|recheck|joint_induction|steering)" "check/(batch|certificate|families|joint_proof)"
  "engines/(abc/|bounded/|concolic/|relational/|common/(abc_calls|gate_solver)|registry)"
  "report/(diff|learning|suite|graph/dot_program)")
list(JOIN native_only "|" native_only)
list(FILTER sources EXCLUDE REGEX "^src/(${native_only})")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)

add_library(hypersafe_core OBJECT ${sources})
target_include_directories(hypersafe_core PUBLIC include src)
target_include_directories(hypersafe_core SYSTEM PUBLIC ${headers})
target_compile_definitions(hypersafe_core PUBLIC FMT_HEADER_ONLY)
target_link_libraries(hypersafe_core PUBLIC buddy)
target_link_options(hypersafe_core PUBLIC ${unwinding} -Wl,--wrap=bdd_makenode,--wrap=imatrixDepends --bind
  -sTOTAL_STACK=8MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)

add_executable(hypersafe)
target_link_libraries(hypersafe PRIVATE hypersafe_core)
target_link_options(hypersafe PRIVATE --no-entry -sMODULARIZE -sENVIRONMENT=web -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0)

include(cmake/unity.cmake)
group_by_folder(hypersafe_core)

# The comparisons with the naive reference also run under Node, since here a size has only 32 bits.
set(googletest /usr/src/googletest/googletest)
if(EXISTS ${googletest})
  file(GLOB test_sources CONFIGURE_DEPENDS tests/engine/*.cpp tests/support/naive_*.cpp
    tests/support/random_problems.cpp tests/support/reference.cpp)
  add_executable(hypersafe_tests EXCLUDE_FROM_ALL ${test_sources} ${googletest}/src/gtest-all.cc ${googletest}/src/gtest_main.cc)
  target_include_directories(hypersafe_tests PRIVATE tests)
  target_include_directories(hypersafe_tests SYSTEM PRIVATE ${googletest} ${googletest}/include ${googletest}/../googlemock/include)
  target_compile_options(hypersafe_tests PRIVATE -O1)
  target_link_libraries(hypersafe_tests PRIVATE hypersafe_core)
  target_link_options(hypersafe_tests PRIVATE -O1 -sENVIRONMENT=node -sEXIT_RUNTIME --pre-js ${PROJECT_SOURCE_DIR}/playground/tests/node_prelude.js)
  group_by_folder(hypersafe_tests)
endif()
