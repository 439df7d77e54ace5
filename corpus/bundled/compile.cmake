# Makes OUTPUT with COMMAND, whose compiler is called NEEDS. A compiler that is absent, or that
# cannot build for the guest, does not stop the build: OUTPUT.missing then tells `run` why.
file(REMOVE ${OUTPUT} ${OUTPUT}.missing)
list(GET COMMAND 0 compiler)
if(NOT compiler)
    file(WRITE ${OUTPUT}.missing "there was no ${NEEDS}\n")
    return()
endif()
execute_process(COMMAND ${COMMAND} -o ${OUTPUT} RESULT_VARIABLE status ERROR_VARIABLE complaint)
if(NOT status EQUAL 0)
    message(WARNING "The bundled scenarios will lack ${OUTPUT}:\n${complaint}")
    file(WRITE ${OUTPUT}.missing "${NEEDS} failed\n")
endif()
