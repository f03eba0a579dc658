# The check of the layers accepts an include that runs down, and names one that runs any other way.
function(expect finding file include)
    file(REMOVE_RECURSE ${SCRATCH})
    file(WRITE ${SCRATCH}/${file} "#include ${include}\n")
    execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${SCRATCH} -P ${CMAKE_CURRENT_LIST_DIR}/../../cmake/layers.cmake
        RESULT_VARIABLE status ERROR_VARIABLE said)
    string(REGEX REPLACE "[ \n]+" " " said "${said}")
    if(NOT "${status}${said}" MATCHES "${finding}")
        message(SEND_ERROR "${file} with ${include}: expected '${finding}', not '${status}${said}'")
    endif()
endfunction()

expect("^0$" core/fabric/a.h [["core/model/design.h"]])
expect("^1.*no earlier layer" core/model/a.h [["core/fabric/fabric.h"]])
expect("^1.*no earlier layer" ui/canvas/a.cpp [["ui/panels/chart.h"]])
expect("^1.*no earlier layer" core/model/a.h [["core/model/../io/files.h"]])
expect("^1.*includes Qt" core/io/a.cpp <QString>)
expect("^1.*flow core" core/sim/a.cpp [["core/fabric/fabric.h"]])
expect("^1.*in no layer" core/other/a.cpp <vector>)
