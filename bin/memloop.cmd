@echo off
rem Runs memloop on Windows, from cmd or PowerShell. bin/memloop is the same for sh.
setlocal DisableDelayedExpansion
rem Or else a git.exe in the project would be run.
set "NoDefaultCurrentDirectoryInExePath=1"
set "ml_root=%~dp0.."
set "ml_cache=%USERPROFILE%\.cache\memloop"
if defined XDG_CACHE_HOME set "ml_cache=%XDG_CACHE_HOME%\memloop"
if defined MEMLOOP_CACHE set "ml_cache=%MEMLOOP_CACHE%"

set "ml_python=%MEMLOOP_PYTHON%"
if defined ml_python goto run
if "%~1"=="serve" call :find 11
if not defined ml_python call :find 9
if defined ml_python goto run
if "%~1"=="hook" goto no_python_for_hook
echo memloop: found no Python 3.9 or later with SQLite 3.25, FTS5 and JSON; install one, or name one in MEMLOOP_PYTHON 1>&2
exit /b 1

:no_python_for_hook
if "%~2"=="session_start" if not "%MEMLOOP%"=="off" echo {"systemMessage": "memloop: found no Python 3.9 or later; install one, or name one in MEMLOOP_PYTHON."}
exit /b 0

:run
if "%~1"=="hook" goto hook
"%ml_python%" -I -S -X utf8 "%ml_root%\memloop\__main__.py" %*
exit /b %errorlevel%

:hook
if exist "%ml_root%\hooks\%~2.py" "%ml_python%" -I -S -X utf8 "%ml_root%\hooks\%~2.py" %3
exit /b 0

:find
set "ml_known=%ml_cache%\windows-python-3.%1"
if exist "%ml_known%" set /p ml_python=<"%ml_known%"
if defined ml_python if exist "%ml_python%" exit /b 0
set "ml_python="
if not exist "%ml_cache%" mkdir "%ml_cache%" 2>nul
for %%n in (py.exe python.exe python3.exe) do if not defined ml_python call :try "%%~$PATH:n" %1
exit /b 0

rem A candidate is run before it is trusted, since python3 is often a stub that only fails.
:try
if "%~1"=="" exit /b 0
"%~1" -I -S "%ml_root%\bin\find_python.py" %2 <nul >nul 2>nul
if not "%errorlevel%"=="0" exit /b 0
set "ml_python=%~1"
"%~1" -I -S "%ml_root%\bin\find_python.py" %2 <nul 2>nul >"%ml_known%"
exit /b 0
