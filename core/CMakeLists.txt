# Everything that computes. It does not link Qt.
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)

find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS regex)
# The shared library hides the DOT parser that keeps ports.
find_library(BOOST_GRAPH_LIBRARY ${CMAKE_STATIC_LIBRARY_PREFIX}boost_graph${CMAKE_STATIC_LIBRARY_SUFFIX} REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Threads REQUIRED)
find_package(pugixml REQUIRED)
find_path(MUSTACHE_HEADERS kainjow/mustache.hpp REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
find_path(HTTP_HEADERS httplib.h REQUIRED)
find_library(HTTP_LIBRARY cpp-httplib)
find_library(LIBZIP_LIBRARY zip REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_path(METIS_HEADERS metis.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_HEADERS csv.h REQUIRED)
find_library(XLSX_LIBRARY xlsxwriter REQUIRED)
find_path(XLSX_HEADERS xlsxwriter.h REQUIRED)
find_library(ZIP_LIBRARY minizip REQUIRED)
find_path(ZIP_HEADERS minizip/zip.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(railyard_core STATIC ${sources})
compile_in_batches(railyard_core)
if(RAILYARD_FUZZER)
    # Coverage guides it through the readers, and would only slow the rest.
    list(FILTER sources INCLUDE REGEX "/core/(base|catalog|model|wiring|io|lessons|telemetry)/")
    if(RAILYARD_BATCHES)
        # A source with options of its own would leave its batch, so they go on the batches.
        list(TRANSFORM sources REPLACE ".*/([^/]+)/[^/]+$" "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/railyard_core.dir/Unity/unity_\\1_cxx.cxx")
    endif()
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
foreach(name parts models calibration prices numbers)
    embed_text(railyard_core ${name} ${PROJECT_SOURCE_DIR}/resources/catalog/${name}.json)
endforeach()
embed_text(railyard_core glossary ${PROJECT_SOURCE_DIR}/resources/lessons/glossary.json)
embed_files(railyard_core lessons ${PROJECT_SOURCE_DIR}/resources/lessons/*.yaml)
embed_files(railyard_core configs ${PROJECT_SOURCE_DIR}/resources/configs/*.mustache)
embed_files(railyard_core webFiles ${PROJECT_SOURCE_DIR}/resources/web/*)
target_include_directories(railyard_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(railyard_core SYSTEM PRIVATE ${METIS_HEADERS} ${CSV_HEADERS} ${XLSX_HEADERS} ${ZIP_HEADERS} ${MUSTACHE_HEADERS} ${HTTP_HEADERS})
# cpp-httplib is only a header, but Debian splits a library off it, whose classes have members for Brotli.
if(HTTP_LIBRARY)
    target_link_libraries(railyard_core PRIVATE ${HTTP_LIBRARY})
    target_compile_definitions(railyard_core PRIVATE CPPHTTPLIB_BROTLI_SUPPORT)
endif()
# Position-independent code would otherwise inline none of its own functions, which the simulators' loops depend on.
target_compile_options(railyard_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_link_libraries(railyard_core
    PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE Boost::headers ${BOOST_GRAPH_LIBRARY} $<LINK_ONLY:Boost::regex> yaml-cpp ICU::uc ${METIS_LIBRARY} ${CSV_LIBRARY}
        ${XLSX_LIBRARY} ${ZIP_LIBRARY} ${LIBZIP_LIBRARY} pugixml::pugixml OpenSSL::SSL ZLIB::ZLIB)
