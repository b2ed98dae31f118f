include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/plateau)

# The components `program` and `window` are the two wheels.
install(TARGETS plateau COMPONENT program)
install(FILES docs/plateau.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES resources/completion/plateau.bash DESTINATION ${data}/bash-completion/completions RENAME plateau
    COMPONENT program)
install(FILES resources/completion/plateau.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _plateau COMPONENT program)
# In the checkout's layout, so that the manual's links hold.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${manual})
install(DIRECTORY docs examples DESTINATION ${manual} USE_SOURCE_PERMISSIONS PATTERN plateau.1 EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY resources/builtins DESTINATION ${manual}/resources)
install(DIRECTORY tests/data/h100 DESTINATION ${manual}/tests/data)

set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++")
if(PLATEAU_GUI)
    install(TARGETS plateau-gui COMPONENT window)
    install(FILES resources/desktop/plateau.desktop DESTINATION ${data}/applications)
    install(FILES resources/desktop/plateau-mime.xml DESTINATION ${data}/mime/packages RENAME plateau.xml)
    install(FILES resources/icons/plateau.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
    # Loaded at run time, so dpkg-shlibdeps cannot see them.
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", qt6-qpa-plugins, fonts-dejavu-core")
endif()

if(PLATEAU_PORTABLE)
    install(TARGETS plateau-cli-tests plateau-ui-tests COMPONENT tests)
    foreach(component program window tests)
        install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${PLATEAU_PORTABLE}/tools/bin/python\"
            \"${PROJECT_SOURCE_DIR}/packaging/add_libraries.py\" \"${PLATEAU_PORTABLE}\" ${component}
            \"\${CMAKE_INSTALL_PREFIX}\")" COMPONENT ${component})
    endforeach()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME plateau)
set(CPACK_PACKAGE_CONTACT "The Plateau project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "sweep a kernel over tile sizes and see the whole curve")
set(CPACK_PACKAGE_DESCRIPTION "Plateau compiles, verifies and times a CUDA, CPU or Triton kernel on every cell
of a grid, and shows where its speed is level and where it falls off.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0-serial | libopenblas0, openssh-client, git, python3")
include(CPack)
