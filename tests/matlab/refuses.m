function refuses(status, words, call)
%REFUSES Fail unless CALL raises pcgm:STATUS with WORDS in its message.
try
    call();
catch failure
    assert(strcmp(failure.identifier, ['pcgm:' status]), [failure.identifier ' ' failure.message]);
    assert(~isempty(strfind(failure.message, words)), failure.message);
    assert(~strncmp(failure.message, 'gateway', 7), failure.message);
    return
end
error('%s was accepted', func2str(call));
end
