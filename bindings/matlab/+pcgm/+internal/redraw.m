function redraw()
%REDRAW Show what a progress function has drawn, which MATLAB holds back while code runs.
if exist('OCTAVE_VERSION', 'builtin')
    drawnow;
else
    drawnow limitrate
end
end
