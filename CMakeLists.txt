cmake_minimum_required(VERSION 3.25)
project(Railyard VERSION 0.2.0 LANGUAGES C CXX)

option(RAILYARD_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" OFF)
option(RAILYARD_BATCHES "Compile the sources of a folder together, which is quicker" ON)
option(RAILYARD_TESTS "Build the tests" ON)
option(RAILYARD_FUZZER "Build the fuzzer, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${RAILYARD_WARNINGS_AS_ERRORS})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base directory, checkouts in different folders share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

if(NOT MSVC)
    # Options structs are filled by name, and leave the other fields at their defaults.
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlapping copies inside std::string's operator+ that cannot happen (GCC bug 105329).
    add_compile_options(-Wno-restrict)
endif()

add_custom_target(layers ALL COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake
    COMMENT "Checking that includes run one way" VERBATIM)

include(cmake/batches.cmake)
add_subdirectory(core)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Charts)
# Qt 6.4's moc stops at libstdc++'s <concepts> when that is the first standard header it meets. This is its guard.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

if(RAILYARD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
