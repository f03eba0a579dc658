# The other side of speed.py, built only where SimGrid is installed.
find_library(SIMGRID_LIBRARY simgrid)
find_path(SIMGRID_HEADERS simgrid/s4u.hpp)
if(SIMGRID_LIBRARY AND SIMGRID_HEADERS)
    add_executable(simgrid_replay simgrid_replay.cpp)
    set_target_properties(simgrid_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_include_directories(simgrid_replay SYSTEM PRIVATE ${SIMGRID_HEADERS})
    target_link_libraries(simgrid_replay PRIVATE ${SIMGRID_LIBRARY})
endif()
