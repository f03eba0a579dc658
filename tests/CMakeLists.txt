# Each NAME_test.cpp is one Qt Test class, and one CTest test named by its path. They are linked into two programs, of
# which core_tests links nothing above core/.
find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(railyard_test_support STATIC support/fabrics.cpp support/runner.cpp)
target_link_libraries(railyard_test_support PUBLIC railyard_core Qt6::Test)
target_compile_definitions(railyard_test_support PUBLIC QT_NO_KEYWORDS RAILYARD_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

add_library(railyard_readers STATIC fuzz/readers.cpp)
target_link_libraries(railyard_readers PUBLIC railyard_core)

# Makes PROGRAM of the tests that match the patterns after it.
function(add_test_program program)
    file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    add_executable(${program} ${tests} support/${program}.cpp)
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    target_link_libraries(${program} PRIVATE railyard_test_support)
    if(NOT MSVC)
        # The time of a test goes into the product's code, so optimising its own would only slow the build.
        target_compile_options(${program} PRIVATE -O0)
    endif()
    # Each test has a namespace of its own, so any of them can share a batch.
    set_target_properties(${program} PROPERTIES UNITY_BUILD ${RAILYARD_BATCHES} UNITY_BUILD_BATCH_SIZE 10)
    foreach(source ${tests})
        get_filename_component(class ${source} NAME_WE)
        string(REPLACE "_test.cpp" "" name ${source})
        add_test(NAME ${name} COMMAND ${program} ${class})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    endforeach()
endfunction()

add_test_program(core_tests core/*_test.cpp cli/*_test.cpp fuzz/*_test.cpp)
target_link_libraries(core_tests PRIVATE railyard_readers)
target_compile_definitions(core_tests PRIVATE RAILYARD_CLI="$<TARGET_FILE:railyard-cli>")
add_dependencies(core_tests railyard-cli)

add_test_program(ui_tests ui/*_test.cpp)
target_sources(ui_tests PRIVATE support/window_driver.cpp)
target_link_libraries(ui_tests PRIVATE railyard_ui)

# The offscreen platform cannot carry a drag.
set_tests_properties(ui/window/gestures PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=minimal)
# CTest then lists them as skipped.
set_tests_properties(core/io/public_data core/io/consumers ui/export/papers ui/export/clips
    PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +:")

add_test(NAME cmake/layers
    COMMAND ${CMAKE_COMMAND} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/layers -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/layers_test.cmake)

# Compiled in every build, so that it cannot rot.
add_library(railyard_fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(railyard_fuzzer_entry PUBLIC railyard_readers)
if(RAILYARD_FUZZER)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE railyard_fuzzer_entry -fsanitize=fuzzer)
endif()

# What the command line prints is promised to its users, and so is frozen.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB transcripts CONFIGURE_DEPENDS contract/*.txt)
foreach(transcript ${transcripts})
    get_filename_component(name ${transcript} NAME_WE)
    add_test(NAME contract/${name}
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/contract/replay.py $<TARGET_FILE:railyard-cli> ${transcript})
endforeach()
# Later versions of CLI11 lay the help out differently from the transcript.
find_package(CLI11 REQUIRED)
if(CLI11_VERSION VERSION_GREATER_EQUAL 2.5)
    set_tests_properties(contract/help PROPERTIES DISABLED ON)
endif()
add_test(NAME contract/accuracy COMMAND railyard-fit)

# Debian's Python has Selenium. The test skips without it, or without Chromium.
add_test(NAME browser/pages COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/pages_test.py $<TARGET_FILE:railyard-cli>)
set_tests_properties(browser/pages PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +:")

# These run what Railyard exports in the real programs, the commands of the manual, and input past the limits. Each skips without its programs, and the first without root.
foreach(name boot configs limits manual prometheus)
    add_test(NAME programs/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}_test.py $<TARGET_FILE:railyard-cli>)
    set_tests_properties(programs/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +:" ENVIRONMENT PYTHONDONTWRITEBYTECODE=1)
endforeach()
